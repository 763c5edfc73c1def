// These run in Europe/Amsterdam.
import { expect, test } from 'vitest';
import {
  formatDates,
  formatDuration,
  formatSpan,
  overlap,
  pointAt,
  snap,
  surroundings,
  spacedTicks,
  timeTicks,
} from '../src/lib/time';

const at = (text: string) => Date.parse(text) / 1000;

test('times are in the local zone', () => {
  const from = at('2013-07-31T22:00Z');
  expect(formatSpan({ from, to: from + 1800 })).toBe('1 Aug, 00:00 – 00:30');
  expect(formatSpan({ from, to: from + 90000 })).toBe('1 Aug, 00:00 – 2 Aug, 01:00');
  expect(formatSpan({ from, to: from + 10 })).toBe('1 Aug, 00:00:00 – 00:00:10');
  expect(formatDates({ from, to: from + 2 * 86400 })).toBe('1 Aug – 2 Aug 2013');
});

test('ticks keep to local midnight across a change of the clocks', () => {
  const ticks = timeTicks({ from: at('2013-10-25T22:00Z'), to: at('2013-10-28T23:00Z') }, 3);
  expect(ticks.map(({ label }) => label)).toEqual(['26 Oct', '27 Oct', '28 Oct', '29 Oct']);
});

test('durations take the unit that suits them', () => {
  expect([45, 2100, 5400, 86400, 604800].map(formatDuration)).toEqual(['45 s', '35 min', '1.5 h', '24 h', '7 d']);
});

test('spans snap to cells and never vanish', () => {
  expect(snap({ from: 112, to: 391 }, { start: 0, width: 100 })).toEqual({ from: 100, to: 400 });
  expect(snap({ from: 112, to: 113 }, { start: 0, width: 100 })).toEqual({ from: 100, to: 200 });
  expect(overlap({ from: 0, to: 5 }, { from: 5, to: 9 })).toBeNull();
  expect([-5, 25, 99].map((time) => pointAt({ start: 0, width: 10, count: 4 }, time))).toEqual([0, 2, 3]);
});

test('the surroundings of an incident stay within the data', () => {
  expect(surroundings({ from: 1000, to: 1010 }, 1, { from: 0, to: 1100 })).toEqual({ from: 640, to: 1100 });
});

test('an axis too tight for half days names the days', () => {
  const from = at('2026-03-01T23:00Z');
  const labels = (width: number) => spacedTicks({ from, to: from + 6 * 86400 }, width, 56).map(({ label }) => label);
  expect(labels(620).slice(0, 3)).toEqual(['2 Mar', '3 Mar', '4 Mar']);
  expect(labels(700).slice(0, 3)).toEqual(['2 Mar', '12:00', '3 Mar']);
});
