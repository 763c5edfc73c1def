import { expect, test } from 'vitest';
import type { Incidents } from '../src/api/types';
import { dragAcross } from './harness';
import { $, after, api, open, page, press, useDemo, widthOf } from './session';

useDemo();

/** The `points` of each request so far whose path matches. */
function pointsAsked(path: RegExp): Promise<number[]> {
  return page.evaluate(
    (path) =>
      performance
        .getEntriesByType('resource')
        .map(({ name }) => new URL(name))
        .filter(({ pathname }) => path.test(pathname))
        .map(({ searchParams }) => Number(searchParams.get('points'))),
    path,
  );
}

const PLOTS: [cursor: string, path: RegExp][] = [
  ['.performance .cursor', /nodes$/],
  ['#timeline .cursor', /timeline$/],
  ['.comparison .cursor', /incidents\/\d+$/],
  ['.node-lines .cursor', /series$/],
];

test('each plot asks for about as many points as it has pixels, and never more', async () => {
  const { incidents } = await api<Incidents>('incidents');
  await open(`?granularity=minute&incident=${incidents.find(({ metrics }) => metrics.length)?.id}`);
  for (const width of [1366, 1100, 2400]) {
    await after(page.setViewportSize({ width, height: 900 }));
    await press('Map');
    for (const [cursor, path] of PLOTS) {
      const spare = (await widthOf(cursor)) - ((await pointsAsked(path)).at(-1) ?? NaN);
      expect(spare, `${cursor} at ${width}`).toBeGreaterThanOrEqual(-0.5);
      expect(spare, `${cursor} at ${width}`).toBeLessThan(20);
    }
  }
});

test('the first screen asks for the rows once, and not for the map below them', async () => {
  await open();
  expect(await pointsAsked(/nodes$/)).toHaveLength(1);
  expect(await pointsAsked(/map$/)).toEqual([]);
});

test('a stretched row gets points in step with its stretch', async () => {
  await open();
  await after(dragAcross($('.performance .brush').first(), 0.4, 0.6));
  await press('Stretch');
  const ratio = ((await pointsAsked(/series$/)).at(-1) ?? NaN) / (await widthOf('.performance .cursor'));
  expect(ratio).toBeGreaterThan(2.3);
  expect(ratio).toBeLessThanOrEqual(2.51);
});
