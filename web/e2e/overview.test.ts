import { expect, test } from 'vitest';
import type { Incidents, Places, Ranking, Timeline } from '../src/api/types';
import { dragAcross, pointIn } from './harness';
import {
  $,
  after,
  api,
  button,
  open,
  page,
  param,
  picture,
  press,
  span,
  texts,
  tipAt,
  useDemo,
  widthOf,
} from './session';

useDemo();
const TIMELINE = '#timeline canvas';

test('the first screen has the worst incidents, the fleet, the timeline and the legend', async () => {
  await open();
  const { incidents } = await api<Incidents>('incidents?limit=3');
  expect((await texts('.incident .sentence')).slice(0, 3)).toEqual(incidents.map(({ summary }) => summary));
  for (const selector of ['.incident >> nth=2', '#fleet svg[role=group]', TIMELINE, '#legend']) {
    const { x = 0, y = 0, width = 0, height = Infinity } = (await $(selector).boundingBox()) ?? {};
    expect(x + width <= 1366 && y + height <= 768, selector).toBe(true);
  }
});

test('bubbles follow the scores, and the sliders thin them out', async () => {
  await open();
  const { datacenters } = await api<Places>('places');
  expect(await texts('.bubble.centre')).toEqual(datacenters.map(({ name }) => name));
  expect(await widthOf('.centre circle')).toBeGreaterThan(await widthOf('.centre circle >> nth=-1'));
  expect(await tipAt('.bubble.cluster')).toContain(datacenters[0]?.clusters[0]?.name);

  await page.getByLabel('Number of data centres').fill('1');
  await expect.poll(() => $('.bubble.cluster').count()).toBe(datacenters[0]?.clusters.length);
  await page.getByLabel('Least score of a cluster').fill('100');
  await expect.poll(() => $('.bubble.cluster').count()).toBe(1);
});

test('the fleet zooms by button and wheel, and pans without selecting', async () => {
  await open();
  const width = await widthOf('.centre circle');
  await press('Zoom in', '#fleet');
  expect((await widthOf('.centre circle')) / width).toBeCloseTo(2, 1);
  const before = await $('.centre').first().getAttribute('transform');
  await after(dragAcross($('#fleet .surface'), 0.3, 0.5));
  expect(await $('.centre').first().getAttribute('transform')).not.toBe(before);
  expect(param('datacenter')).toBeNull();
  await press('Reset zoom', '#fleet');
  expect(await widthOf('.centre circle')).toBeCloseTo(width);
  await page.mouse.move(...(await pointIn($('#fleet .surface'), 0.5)));
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -200);
  await expect.poll(() => widthOf('.centre circle')).toBeGreaterThan(1.5 * width);
});

test('a click on a cluster narrows the views, and Back widens them', async () => {
  await open();
  const whole = await picture(TIMELINE);
  await after($('.bubble.cluster').first().click());
  const { nodes } = await api<Ranking>(`nodes${new URL(page.url()).search}`);
  expect(nodes.map(({ cluster }) => cluster)).toEqual(nodes.map(() => param('cluster')));
  expect(await texts('.card .name')).toEqual(nodes.map(({ node }) => node));
  expect(await picture(TIMELINE)).not.toBe(whole);
  await after(page.goBack());
  expect(await picture(TIMELINE)).toBe(whole);
});

test('typing selects a cluster or a node', async () => {
  await open();
  const [far] = (await api<Ranking>('nodes?offset=42')).nodes;
  await page.keyboard.press('/');
  await page.keyboard.type(`/ ${far?.cluster}`);
  await after(page.keyboard.press('Enter'));
  expect(param('cluster')).toBe(far?.cluster);
  await press('Show the whole fleet');
  await $('#finder').fill(far?.node ?? '');
  await after(page.getByRole('option', { name: `${far?.node} node`, exact: true }).click());
  expect(await texts('.node-row[aria-current=true] .rank')).toEqual(['43']);
});

test('a brush sets the range, and can be moved, resized, zoomed to and cleared', async () => {
  await open();
  const brush = $('#timeline .brush');
  const { start, width, count } = await api<Timeline>('timeline?points=200');
  const shares = () => span('range').map((time) => Math.round((20 * (time - start)) / (width * count)) / 20);
  await after(dragAcross(brush, 0.6, 0.8));
  expect(shares()).toEqual([0.6, 0.8]);
  const [from, to] = span('range');
  expect(await texts('.card .name')).toEqual(
    (await api<Ranking>(`nodes?from=${from}&to=${to}`)).nodes.map(({ node }) => node),
  );
  await after(dragAcross(brush, 0.7, 0.6));
  expect(shares()).toEqual([0.5, 0.7]);
  await after(dragAcross(brush, 0.7, 0.9));
  expect(shares()).toEqual([0.5, 0.9]);
  await after(brush.press('ArrowLeft'));
  expect(shares()[0]).toBeLessThan(0.5);
  await press('Zoom to the selection');
  expect(await widthOf('#timeline .extent')).toBeGreaterThan(0.95 * (await widthOf('#timeline .brush')));
  await press('Show the whole timeline');
  await after(page.mouse.click(...(await pointIn(brush, 0.1))));
  expect(param('range')).toBeNull();
  await after(page.mouse.click(...(await pointIn(brush, 0.1))));
  expect(span('range').reduce((first, last) => last - first)).toBe(width);
});

test('the timeline switches chart, and reads out a top point', async () => {
  await open();
  const bars = await picture(TIMELINE);
  await press('Areas');
  expect(await picture(TIMELINE)).not.toBe(bars);
  const { metrics, count } = await api<Timeline>('timeline?points=200');
  await tipAt('#timeline .brush', ((metrics[0]?.top[0] ?? 0) + 0.5) / count);
  expect((await texts('.tip-row.strong')).join()).toContain(metrics[0]?.metric);
});

test('the legend highlights and hides a metric', async () => {
  await open();
  const plain = await picture(TIMELINE);
  await press('cpu_percent', '#legend');
  expect(await picture(TIMELINE)).not.toBe(plain);
  expect(new Set(await texts('.labels [aria-pressed=true]'))).toEqual(new Set(['cpu_percent']));
  await after(page.getByLabel('Show cpu_percent').click());
  expect(await texts('.labels button')).not.toContain('cpu_percent');
  expect(await picture(TIMELINE)).not.toBe(plain);
  await after(page.getByLabel('Show cpu_percent').click());
  expect(await picture(TIMELINE)).toBe(plain);
});

test('granularity applies to the timeline, the calendars and the rows', async () => {
  await open();
  await press('Day');
  expect(await texts('#timeline .subtitle')).toEqual(['Score per 24 h']);
  for (const view of ['.calendar', '.performance .brush'])
    expect(await tipAt(view, 0.4, 0.4)).toMatch(/00:00 – \d+ \w+, 00:00/);
  await press('Hour');
  expect(await texts('#timeline .subtitle')).toEqual(['Score per 1 h']);
  await after(dragAcross($('#timeline .brush'), 0.7, 0.75));
  await press('Zoom to the selection');
  await press('Minute');
  expect(await texts('#timeline .subtitle')).toEqual(['Score per 5 min']);
});

test('the theme follows the system, can be switched, and is remembered', async () => {
  await open('', { colorScheme: 'dark' });
  const dark = await picture(TIMELINE);
  expect(await $('html').getAttribute('data-theme')).toBe('dark');
  await press('Switch the theme');
  expect(await picture(TIMELINE)).not.toBe(dark);
  await after(page.reload());
  expect(await $('html').getAttribute('data-theme')).toBe('light');
});

test('the tour visits the views and stays dismissed, and each view explains itself', async () => {
  await open('', { tour: true });
  await press('Next', '.tour');
  await expect.poll(() => $('.toured').getAttribute('id')).toBe('fleet');
  await press('Dismiss the tour');
  await after(page.reload());
  expect(await $('.tour').count()).toBe(0);
  await $('.incident').first().click();
  for (const view of ['incidents', 'fleet', 'timeline', 'evidence', 'nodes', 'map']) {
    await button('How to read this', `#${view}`).click();
    expect((await $(`#${view} .popover`).innerText()).length).toBeGreaterThan(100);
    await page.keyboard.press('Escape');
  }
  await press('Keys and tour');
  await press('Take the tour');
  expect(await $('.tour').innerText()).toContain('1 of 5');
});
