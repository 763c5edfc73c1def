import { expect, test } from 'vitest';
import { gripAt, pull } from '../src/lib/brush';
import { nestedBubbles } from '../src/lib/bubbles';
import { fitPoints } from '../src/lib/fit';
import { flow, type Circle } from '../src/lib/flow';
import { pan, WHOLE, zoom } from '../src/lib/zoom';

const apart = (a: Circle, b: Circle) => Math.hypot(a.x - b.x, a.y - b.y);
const place = (name: string, score: number) => ({ name, score, nodes: 1, critical: 0 });

test.each([1, 7, 200])('%i circles stay in their box and apart', (count) => {
  const circles = flow(
    Array.from({ length: count }, (_, i) => 1 / Math.sqrt(i + 1)),
    300,
    160,
  );
  expect(circles).toHaveLength(count);
  expect(circles.filter(({ x, y, r }) => x < r || y < r || x + r > 300 || y + r > 160)).toEqual([]);
  expect(circles.filter((a) => circles.some((b) => a !== b && apart(a, b) < a.r + b.r))).toEqual([]);
});

test('clusters lie within their data centre, if they reach the threshold', () => {
  const centre = { ...place('eu', 14), clusters: [place('web', 9), place('db', 4), place('api', 1)] };
  const [outer, ...inner] = nestedBubbles([centre], 2, 300, 200);
  expect(inner.map((bubble) => bubble.place.name)).toEqual(['web', 'db']);
  expect(inner.every((bubble) => outer && apart(outer, bubble) + bubble.r <= outer.r)).toBe(true);
});

test('of a hundred clusters, the worst and the selected node’s are shown, large enough to click', () => {
  const clusters = Array.from({ length: 100 }, (_, i) => place(`c${i}`, 100 - i));
  const centres = Array.from({ length: 8 }, (_, i) => ({ ...place(`dc${i}`, 1), clusters }));
  const bubbles = nestedBubbles(centres, 0, 300, 160, { datacenter: 'dc0', cluster: 'c77' });
  const names = bubbles.filter(({ parent }) => parent?.name === 'dc0').map((bubble) => bubble.place.name);
  expect([names[0], names.at(-1)]).toEqual(['c0', 'c77']);
  expect(Math.min(...bubbles.map(({ r }) => r))).toBeGreaterThan(4);
});

test('a hundred data centres are drawn alone, if a cluster of theirs reaches the threshold', () => {
  const centres = Array.from({ length: 100 }, (_, i) => ({
    ...place(`dc${i}`, 100),
    clusters: [place('web', 100 - i)],
  }));
  expect(nestedBubbles(centres, 99, 300, 160).map((bubble) => bubble.place.name)).toEqual(['dc0', 'dc1']);
});

test('a brush is gripped by its edges or its body, and stays within the width', () => {
  expect([0, 21, 40, 63].map((x) => gripAt([20, 60], x))).toEqual(['new', 'left', 'body', 'right']);
  expect(pull([20, 60], 'body', 500, 100)).toEqual([60, 100]);
  expect(pull([20, 60], 'left', 70, 100)).toEqual([60, 90]);
  expect(pull([30, 30], 'new', -50, 100)).toEqual([0, 30]);
});

test('zooming holds the point under the pointer, and panning leaves no margin', () => {
  const view = zoom(WHOLE, 4, { x: 30, y: 10 }, 100, 50);
  expect([30 * view.k + view.x, 10 * view.k + view.y]).toEqual([30, 10]);
  expect(pan(view, 999, -999, 100, 50)).toEqual({ k: 4, x: 0, y: -150 });
  expect(zoom(view, 0.01, { x: 0, y: 0 }, 100, 50)).toEqual(WHOLE);
});

test('a tall map is turned to fill a wide box', () => {
  const project = fitPoints(
    [
      { x: 0.45, y: 0 },
      { x: 0.55, y: 1 },
    ],
    600,
    200,
  );
  const [[left], [right]] = [project(0.5, 0), project(0.5, 1)];
  expect(project(0.5, 0.5)).toEqual([300, 100]);
  expect(left > 0 && right < 600 && right - left > 500).toBe(true);
});
