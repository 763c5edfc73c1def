import { expect, test } from 'vitest';
import { edges, magnification, resize, timeScale } from '../src/lib/warp';

const whole = { from: 0, to: 1000 };
const middle = { from: 400, to: 600 };

test('without edits the scale is linear', () => {
  expect(edges({ start: 0, width: 250, count: 4 }, timeScale(whole, 100))).toEqual([0, 25, 50, 75, 100]);
  expect(magnification(whole, [])).toBe(1);
});

test('a resized span gets its share, and the scale still inverts', () => {
  const edits = [resize(whole, [], middle, 0.5)];
  const { x, time } = timeScale(whole, 800, edits);
  expect([400, 600, 1000].map(x)).toEqual([200, 600, 800]);
  expect(time(x(450))).toBeCloseTo(450);
  expect(magnification(whole, edits)).toBe(2.5);
});

test('a collapsed span has a fixed width, and a later edit covers it', () => {
  const collapsed = { ...middle, weight: 0 };
  const { x } = timeScale(whole, 840, [collapsed]);
  expect([400, 600].map(x)).toEqual([400, 440]);
  const { pieces } = timeScale(whole, 840, [collapsed, { from: 500, to: 2000, weight: 2 }]);
  expect(pieces.map(({ to, weight }) => [to, weight])).toEqual([
    [400, 1],
    [500, 0],
    [1000, 2],
  ]);
});

test('collapsing or resizing everything leaves finite numbers', () => {
  const edits = [{ ...whole, weight: 0 }];
  expect(timeScale(whole, 800, edits).x(1000)).toBe(40);
  expect(magnification(whole, edits)).toBe(1);
  expect(resize(whole, [], whole, 0.5).weight).toBe(1);
});
