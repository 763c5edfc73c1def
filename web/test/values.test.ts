import { expect, test } from 'vitest';
import { startingRow } from '../src/lib/calendar';
import { extremes, horizonScale, summarise } from '../src/lib/horizon';
import { ceiling, normalise, stack } from '../src/lib/numbers';

const trace = { min: [4, 0, null, 4], mean: [5, 4, null, 6], max: [5, 5, null, 20] };

test('thinning keeps dips, spikes and gaps', () => {
  expect(extremes(trace)).toEqual([4, 0, null, 20]);
});

test('a magnet sums up its points and skips gaps', () => {
  expect(summarise(trace, 0, 3)).toEqual({ min: 0, mean: 5, max: 20, deviation: 1 });
  expect(summarise(trace, 2, 2)).toBeNull();
});

test('a spike reaches the last band, and a steady offset stays in the first', () => {
  expect(horizonScale([10, 11, 9, 50], 10)(50)).toBe(1);
  expect(horizonScale([2, 2, 2], 10)(2)).toBe(-0.25);
  expect(horizonScale([0, 0], null)(0)).toBe(0);
});

test('lines span -1 to 1, and a flat one lies on 0', () => {
  expect(normalise([10, null, 20, 15])).toEqual([-1, null, 1, 0]);
  expect(normalise([0, 0])).toEqual([0, 0]);
});

test('stacks treat gaps as nothing', () => {
  expect(
    stack(
      [
        [1, null],
        [2, 3],
      ],
      2,
    ),
  ).toEqual([
    [0, 0],
    [1, 0],
    [3, 3],
  ]);
});

test('a calendar starts at the period, or else at a day or a week', () => {
  const hourly = { start: 0, width: 3600, count: 720, scores: [], period: null };
  expect(startingRow({ ...hourly, period: 12 })).toBe(12);
  expect(startingRow(hourly)).toBe(24);
  expect(startingRow({ ...hourly, width: 86400, count: 30 })).toBe(7);
});

test('one towering point among many does not set the scale', () => {
  const many = [1, 2, 3, 4, 5, 6, 7, 8, 9];
  expect([ceiling([...many, 100]), ceiling([...many, 20]), ceiling([1, 100]), ceiling([0, 0])]).toEqual([
    9, 20, 100, 1,
  ]);
});
