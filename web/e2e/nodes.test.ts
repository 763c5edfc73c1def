import { expect, test } from 'vitest';
import type { Calendar, NodeMap, Ranking } from '../src/api/types';
import { fitPoints } from '../src/lib/fit';
import { dragAcross, pointIn } from './harness';
import { $, after, api, button, open, page, param, picture, press, texts, tipAt, useDemo, widthOf } from './session';

useDemo();
const ROW = '.performance canvas';
const BRUSH = '.performance .brush';
const EXTENT = '.performance .extent';
const MAP = '.map-plot canvas';

test('nodes are ranked and paged, with gaps that follow their scores', async () => {
  await open();
  const { nodes } = await api<Ranking>('nodes?limit=10');
  const names = nodes.map(({ node }) => node);
  expect(await texts('.card .name')).toEqual(names.slice(0, 5));
  const gaps = await $('.node-row').evaluateAll((rows) => rows.map((row) => parseFloat(row.style.marginTop)));
  const drops = nodes.slice(0, 5).map(({ score }, i) => (nodes[i - 1]?.score ?? score) - score);
  expect(gaps[drops.indexOf(Math.max(...drops))]).toBe(Math.max(...gaps, 1));
  await press('Next nodes');
  expect(await texts('.card .name')).toEqual(names.slice(5));
  await after(page.keyboard.press('['));
  expect(await texts('.card .rank')).toEqual(['1', '2', '3', '4', '5']);
});

test('a card flips to details that lead to the worst incident', async () => {
  await open();
  const { nodes, total } = await api<Ranking>('nodes');
  expect(await tipAt('.metric-bars')).toContain(nodes[0]?.metrics.find(({ metric }) => metric !== '(silent)')?.metric);
  await press('Flip the card');
  expect(await $('.details').innerText()).toContain(`1 of ${total}`);
  await after($('.details .link').click());
  expect(param('incident')).toBe(String(nodes[0]?.worst?.id));
});

test('a calendar starts at the detected period, and slides and zooms', async () => {
  await open();
  const names = await texts('.card .name');
  const points = Math.round(await widthOf(BRUSH));
  const calendars = await Promise.all(names.map((node) => api<Calendar>(`calendar?node=${node}&points=${points}`)));
  const periodic = calendars.findIndex(({ period }) => period);
  const sliders = page.getByLabel('Length of a calendar row');
  expect(await sliders.nth(periodic).inputValue()).toBe(String(calendars[periodic]?.period));

  const first = await picture('.calendar canvas');
  await after(sliders.first().fill('7'));
  const slid = await picture('.calendar canvas');
  expect(slid).not.toBe(first);
  expect(await $('.card .slider').first().innerText()).toBe('Rows of 7 h');
  await press('Zoom in', '.card');
  expect(await picture('.calendar canvas')).not.toBe(slid);
});

test('each mode draws its own picture, and the cursor gives real values and the pattern', async () => {
  await open();
  const pictures = new Set<number>();
  for (const mode of ['Lines', 'PCA', 'Horizon']) {
    await press(mode);
    pictures.add(await picture(ROW));
    const tip = await tipAt(BRUSH, 0.3);
    expect(tip).toMatch(/cpu_percent\s+[\d.]+%/);
    expect(tip).toMatch(/latency_ms\s+[\d.]+ ms/);
    expect(tip).toMatch(/Dominant pattern: (spike|trend|periodic)/);
  }
  expect(pictures.size).toBe(3);
});

test('a span stretches and narrows, by button or by its edge, and each step can be undone', async () => {
  await open();
  const share = async () => (await widthOf(EXTENT)) / (await widthOf(BRUSH));
  const [plain, axis] = [await picture(ROW), await picture('.axis canvas')];
  expect(await button('Stretch').isDisabled()).toBe(true);
  await after(dragAcross($(BRUSH).first(), 0.4, 0.6));
  await press('Stretch');
  expect(await share()).toBeCloseTo(0.5, 1);
  expect(await picture('.axis canvas')).not.toBe(axis);
  await press('Undo');
  await press('Narrow');
  expect(await share()).toBeCloseTo(0.08, 1);
  await press('Undo');
  expect(await picture(ROW)).toBe(plain);
  await after(dragAcross($(BRUSH).first(), 0.6, 0.8));
  expect(await share()).toBeCloseTo(0.4, 1);
  expect(await picture(ROW)).not.toBe(plain);
});

test('a right-click collapses a span into magnets, which the address keeps', async () => {
  await open();
  await after(dragAcross($(BRUSH).first(), 0.25, 0.75));
  await page.mouse.click(...(await pointIn($(BRUSH).first(), 0.5)), { button: 'right' });
  await after(page.getByRole('menuitem', { name: 'Collapse' }).click());
  await after(page.reload());
  expect(await tipAt(BRUSH)).toMatch(/[\d.]+% · [\d.]+% · [\d.]+%[^]*Minimum · mean · maximum/);
  await press('Undo');
  expect(await tipAt(BRUSH)).toContain('Dominant pattern');
  await after(dragAcross($(BRUSH).first(), 0.1, 0.2));
  await press('Collapse');
  expect(param('warp')).toMatch(/_0$/);
});

test('the map names a node, shows its lines on a click, and has fans and zoom', async () => {
  await open();
  await press('Map');
  const { nodes } = await api<NodeMap>('map');
  const odd = nodes.reduce((a, b) => (b.lof > a.lof ? b : a));
  const { width = 0, height = 0 } = (await $(MAP).boundingBox()) ?? {};
  const [x, y] = fitPoints(nodes, width, height)(odd.x, odd.y);
  const spot = [x / width, y / height] as const;
  expect(await tipAt(MAP, ...spot)).toContain(odd.node);
  await after(page.mouse.click(...(await pointIn($(MAP), ...spot))));
  expect(await $('.node-lines canvas').getAttribute('aria-label')).toBe(`Metrics of ${odd.node}`);
  expect(await texts('.node-row[aria-current=true] .name')).toEqual([odd.node]);

  const pictures = new Set([await picture(MAP)]);
  for (const control of ['Fans', 'Zoom in']) {
    await press(control, '#map');
    pictures.add(await picture(MAP));
  }
  expect(pictures.size).toBe(3);
  await after($('.outliers button').nth(1).click());
  expect(await texts('.outliers [aria-pressed=true] .clip')).toEqual([param('node')]);
});

test('the map follows the range', async () => {
  await open('', { viewport: { width: 1920, height: 1080 } });
  const whole = await picture(MAP);
  await after(dragAcross($('#timeline .brush'), 0.7, 0.9));
  expect(await picture(MAP)).not.toBe(whole);
});
