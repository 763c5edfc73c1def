import { expect, test } from 'vitest';
import type { JournalAnswer } from '../src/api/journal';
import { dragAcross } from './harness';
import { $, after, api, open, page, param, picture, press, span, texts, tipAt, useDemo } from './session';

useDemo();

const key = (name: string) => after(page.keyboard.press(name));
const count = (selector: string) => $(selector).count();

test('the page opens on an answer, and one click shows an entry everywhere', async () => {
  const { totals, entries } = await api<JournalAnswer>('prevention');
  await open();
  await press('Prevention');
  expect(await texts('.figure')).toEqual([`${totals.prevented}`, `${totals.violations}`, 'Nothing', 'Stopped']);
  expect([await count('.entry'), await count('.mark')]).toEqual([entries.length, entries.length]);
  expect(await tipAt('.slo .brush', 0.1)).toMatch(/checkout\s+[\d.]+ ms[^]*at most 200 ms/);
  expect(await tipAt('.mark.is-prediction button')).toMatch(/Lead time\s+[\d.]+ (s|min)[^]*Prevented/);

  const prediction = entries.find(({ kind }) => kind === 'prediction');
  await after($('.mark.is-prediction button').last().click());
  expect([param('agent'), param('entry')]).toEqual(['demo', `${prediction?.id}`]);
  expect(await $('.entry[aria-current=true]').innerText()).toContain('Prevented');
  expect(await $('.causes li').first().innerText()).toMatch(/Memory used\s+[\d.]+ GiB/);
  await after($('.episode button').filter({ hasText: 'Scale up' }).click());
  expect(await $('.facts').innerText()).toMatch(/Memory limit\s+4 GiB → 6 GiB\s+checkout\s+[\d.]+ ms → [\d.]+ ms/);
  expect(await $('.mark [aria-current=true]').getAttribute('aria-label')).toContain('Scale up on db');
  await after(page.goBack());
  expect(await texts('#entry .subtitle')).toEqual(['Prediction on db']);

  await after($('.entry').filter({ hasText: 'Migration' }).click());
  expect(await $('.facts').innerText()).toContain('a → b');
  await press('Zoom to the entry');
  expect(await texts('#violated .figure')).toEqual(['1']);
  await press('Close the entry');
  expect(await count('#entry, .entry[aria-current=true]')).toBe(0);
  await press('Overview');
  expect(await count('.incident')).toBeGreaterThan(0);
});

test('brush, filters and keys narrow the page, and the address holds them', async () => {
  await open('?page=prevention');
  const [all, whole] = [await count('.entry'), await picture('.slo canvas')];
  await after(dragAcross($('.slo .brush'), 0.25, 0.5));
  const [from = 0, to = 0] = span('during');
  expect((to - from) / 3600).toBeCloseTo(1, 1);
  expect(await count('.entry')).toBeLessThan(all);
  expect(await picture('.slo canvas')).not.toBe(whole);
  await key(']');
  expect(((span('during')[0] ?? 0) - from) / 3600).toBeCloseTo(0.5, 1);
  await press('Earlier');
  await key('+');
  expect(((span('during')[0] ?? 0) - from) / 3600).toBeCloseTo(0.25, 1);
  await press('Show all time');

  await after(page.getByLabel('Kind').selectOption('violation'));
  await key('Tab');
  await key('j');
  await key('j');
  await key('k');
  expect(await $('.entry').first().getAttribute('aria-current')).toBe('true');
  expect(await $('.facts').innerText()).toMatch(/Worst reading\s+[\d.]+ s/);
  await key('Escape');
  expect([param('entry'), await count('.lane')]).toEqual([null, 0]);

  await after(page.getByLabel('Kind').selectOption('any'));
  await after(page.getByLabel('Target', { exact: true }).selectOption('web'));
  expect(new Set(await texts('.entry strong'))).toEqual(new Set(['Violation']));
  await press('Show all targets');
  await press('db', '.lanes');
  expect([param('target'), await count('.entry')]).toEqual(['db', all]);

  const light = await picture('.slo canvas');
  await key('t');
  expect(await picture('.slo canvas')).not.toBe(light);
  await press('How to read this', '#course');
  expect(await $('.popover').innerText()).toContain('lead time');
});
