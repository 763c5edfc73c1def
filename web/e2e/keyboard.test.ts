import { expect, test } from 'vitest';
import type { Calendar, Incidents, Ranking } from '../src/api/types';
import { dragAcross, settled } from './harness';
import { $, after, api, button, open, page, param, press, useDemo } from './session';

useDemo();
const ROW = '.performance .probe';

const tip = () => page.getByRole('tooltip').innerText();

async function tipAfter(...keys: string[]): Promise<string> {
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
  return tip();
}

const placeOf = async (probe: string) => Number(await $(probe).first().getAttribute('aria-valuenow'));

test('Tab reaches a row’s cursor, and the arrows read what the pointer would', async () => {
  await open('?granularity=day');
  await $('.performance .brush').first().focus();
  const first = await tipAfter('Tab');
  const third = await tipAfter('ArrowRight', 'ArrowRight');
  expect(third).not.toBe(first);
  expect(third).toMatch(/cpu_percent\s+[\d.]+%[^]*Dominant pattern/);
  expect(await $(ROW).first().getAttribute('aria-valuetext')).toMatch(/cpu_percent [\d.]+%/);
  expect(await $('#timeline .hairline').count()).toBe(1);
  const { x = 0, y = 0 } = (await $('.performance .hairline').first().boundingBox()) ?? {};

  await tipAfter('Shift+ArrowRight');
  expect(await placeOf(ROW)).toBe(13);
  expect(await tipAfter('End', 'ArrowRight')).not.toBe(first);
  expect(await tipAfter('Home', 'ArrowLeft')).toBe(first);
  await after(page.keyboard.press('Shift+Tab'));
  expect(await $('[role=tooltip], .hairline').count()).toBe(0);
  await after(page.mouse.move(x, y + 20));
  expect(await tip()).toBe(third);
});

test('a row that must scroll into sight keeps its tip', async () => {
  await open();
  await after($(ROW).last().focus());
  expect(await $('main').evaluate((main) => main.scrollTop)).toBeGreaterThan(0);
  expect(await tip()).toContain('cpu_percent');
});

test('a collapsed span is one stop', async () => {
  await open('?granularity=day');
  await after(dragAcross($('.performance .brush').first(), 0.06, 0.9));
  await press('Collapse');
  await $(ROW).first().focus();
  expect(await tipAfter('ArrowRight')).toContain('Minimum · mean · maximum');
  expect(await tipAfter('ArrowRight')).toContain('Dominant pattern');
});

test('the timeline, the evidence and the map’s lines have cursors, and Esc first hides the tip', async () => {
  const { incidents } = await api<Incidents>('incidents');
  const id = String(incidents.find(({ metrics }) => metrics.length)?.id);
  await open(`?incident=${id}`);
  await press('Map');
  const readings = {
    '.node-lines': /latency_ms\s+[\d.]+ ms/,
    '#timeline': /\d\d:\d\d – /,
    '.split': /Trend[^]*Residual/,
    '.comparison': /Expected band/,
  };
  for (const [chart, reading] of Object.entries(readings)) {
    await $(`${chart} .probe`).first().focus();
    expect(await tipAfter('ArrowRight')).toMatch(reading);
  }
  await after(page.keyboard.press('Escape'));
  expect([await page.getByRole('tooltip').count(), param('incident')]).toEqual([0, id]);
  await after(page.keyboard.press('Escape'));
  expect(param('incident')).toBeNull();
});

test('the arrows walk a calendar by cell and by row, and pan it when it is zoomed', async () => {
  await open('?granularity=day');
  const node = (await api<Ranking>('nodes')).nodes[0]?.node;
  const { scores } = await api<Calendar>(`calendar?node=${node}&granularity=day`);
  await after(page.getByLabel('Length of a calendar row').first().fill('7'));
  await button('Flip the card').focus();
  const score = async (...keys: string[]) => Number(/score\s+([\d.]+)/.exec(await tipAfter(...keys))?.[1]);
  expect(await score('Tab', 'ArrowDown', 'ArrowRight')).toBeCloseTo(scores[8] ?? NaN, 1);
  expect(await placeOf('.calendar .probe')).toBe(9);
  await tipAfter('ArrowUp', 'ArrowUp');
  expect(await placeOf('.calendar .probe')).toBe(2);

  await press('Zoom in', '.card');
  await $('.calendar .probe').first().focus();
  expect(await score('End')).toBeCloseTo(scores.at(-1) ?? NaN, 1);
  const [cell, frame] = await Promise.all(['.probed-cell', '.calendar'].map((part) => $(part).first().boundingBox()));
  expect((cell?.y ?? NaN) + (cell?.height ?? 0)).toBeCloseTo((frame?.y ?? 0) + (frame?.height ?? 0), 0);
});
