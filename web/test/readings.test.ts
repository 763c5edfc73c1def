import { expect, test } from 'vitest';
import type { Slo } from '../src/api/journal';
import { domainOf, formatReading, trackOf, valueAt } from '../src/lib/readings';

const ladder = [{ label: '%', factor: 1 }];
const slo = (bound: number, side: 1 | -1, readings: Slo['readings'] = []): Slo => ({
  name: '',
  targets: [],
  ladder,
  bound,
  side,
  readings,
});
const steady = (value: number) => new Array<number>(50).fill(value);

test('a brief spike is cut, and a lasting violation is not', () => {
  expect(domainOf(slo(200, 1), [...steady(80), 4000])).toEqual([0, 300]);
  expect(domainOf(slo(200, 1), steady(4000))[1]).toBeGreaterThan(4000);
});

test.each([[[]], [steady(99.97)], [steady(50)], [steady(99.9)]])(
  'a lower bound lies inside its scale (%#)',
  (values) => {
    const [low, high] = domainOf(slo(99.9, -1), values);
    expect(low).toBeLessThan(Math.min(99.9, ...values));
    expect(high).toBeGreaterThan(Math.max(99.9, ...values));
  },
);

test('late readings leave a gap, but thinned old ones do not', () => {
  const sparse = slo(
    9,
    1,
    [0, 300].map((time) => [time, 1]),
  );
  const at = (now: number) =>
    valueAt(trackOf(sparse, { span: { from: 0, to: 305 }, step: 5, extent: { from: 0, to: now } }), 100);
  expect([at(305), at(1e6)]).toEqual([null, 1]);
});

test('readings near the bound keep their digits', () => {
  expect([99.95, 42.123].map((value) => formatReading(value, slo(99.9, -1)))).toEqual(['99.95%', '42.1%']);
});
