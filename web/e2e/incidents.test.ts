import { expect, test } from 'vitest';
import type { Incident, Incidents } from '../src/api/types';
import { $, after, api, open, page, param, picture, press, span, texts, tipAt, useDemo } from './session';

useDemo();
const SENTENCES = '.incident .sentence';

const listed = async (query: string) => (await api<Incidents>(`incidents?limit=15&${query}`)).incidents;
const summaries = async (query: string) => (await listed(query)).map(({ summary }) => summary);

async function find(query: string, suits: (incident: Incident) => unknown = () => true): Promise<Incident> {
  const incident = (await listed(query)).find(suits);
  if (!incident) throw new Error(`The demo has no incident for ${query}`);
  return incident;
}

test('one click selects the node, time and metric in every view, and Back undoes it', async () => {
  const incident = await find('', ({ metrics }) => metrics.length);
  const metric = incident.metrics[0]?.metric;
  await open();
  const list = await texts(SENTENCES);
  await after($('.incident').filter({ hasText: incident.summary }).first().click());

  expect(await texts('#evidence h3')).toEqual([incident.summary]);
  expect(await texts('.node-row[aria-current=true] .name')).toEqual([incident.node]);
  expect(await texts('#legend [aria-pressed=true]')).toEqual([metric]);
  expect(await $('.bubble.holding').getAttribute('aria-label')).toContain(incident.cluster);
  expect(await $('#timeline .extent').count()).toBe(1);
  const [from = NaN, to = NaN] = span('focus');
  expect(from < incident.start && incident.end <= to).toBe(true);
  expect(await texts(SENTENCES)).toEqual(list);
  await press('Map');
  expect(await $('.node-lines figcaption').innerText()).toContain(incident.node);

  await after(page.goBack());
  expect(await $('#evidence, #timeline .extent, .node-row[aria-current=true]').count()).toBe(0);
});

test('a link with only the id opens the evidence: expected band, peers and the split', async () => {
  const incident = await find('', ({ metrics }) => metrics.length > 1);
  await open(`?incident=${incident.id}`);
  expect(param('node')).toBe(incident.node);
  expect(await tipAt('.comparison .cursor')).toMatch(/Expected band[^]* to [^]*Most peers[^]* to /);
  expect(await tipAt('.split .cursor')).toMatch(/Trend[^]*Season[^]*Residual/);
  const withPeers = await picture('.comparison canvas');
  await after(page.getByLabel('Peers').click());
  expect(await picture('.comparison canvas')).not.toBe(withPeers);
  await after($('.tabs button').nth(1).click());
  expect(await $('.comparison canvas').getAttribute('aria-label')).toContain(incident.metrics[1]?.metric);
});

test('search, filters and order choose what is listed', async () => {
  await open();
  const { node } = await find('');
  await after(page.getByLabel('Search incidents').fill(node));
  expect(await texts(SENTENCES)).toEqual(await summaries(`q=${node}`));
  await after(page.getByLabel('Search incidents').fill('no such thing'));
  await press('Clear the filters');
  let query = '';
  for (const [label, value] of Object.entries({ Order: 'newest', Severity: 'critical', Pattern: 'silent' })) {
    await after($('.filters').getByLabel(label).selectOption(value));
    query += `&${label.toLowerCase()}=${value}`;
    expect(await texts(SENTENCES)).toEqual(await summaries(query));
  }
});

test('the list grows on request', async () => {
  await open();
  await press('Show more');
  expect(await $('.incident').count()).toBe((await api<Incidents>('incidents?limit=30')).incidents.length);
});

test('a chosen node lists its own incidents', async () => {
  await open();
  await after($('.card .name').first().click());
  expect(await texts(SENTENCES)).toEqual(await summaries(`node=${param('node')}`));
  await press('List all nodes');
  expect(await texts(SENTENCES)).toEqual(await summaries(''));
});

test('an event opens into its nodes', async () => {
  const incident = await find('', ({ event }) => event !== null);
  await open(`?incident=${incident.id}`);
  await press(`List all ${incident.event_nodes} nodes`);
  expect(await $('.incident').count()).toBe(incident.event_nodes);
});

test('marks are stored, and can be undone', async () => {
  const incident = await find('', ({ event }) => event === null);
  await open(`?incident=${incident.id}`);
  await press('Expected');
  await expect.poll(() => $('.incident[aria-current=true]').count()).toBe(0);
  await after(page.reload());
  await after(page.getByLabel('Status').selectOption('muted'));
  expect(await texts(SENTENCES)).toContain(incident.summary);
  await press('Undo mark');
  await press('Real');
  await after(page.getByLabel('Status').selectOption('real'));
  await expect.poll(() => texts(SENTENCES)).toEqual([incident.summary]);
  await press('Undo mark');
  await expect.poll(() => texts(SENTENCES)).toEqual([]);
});

test('keys walk through the incidents', async () => {
  const [first, second] = await listed('');
  await open();
  for (const [key, incident] of [
    ['j', first],
    ['j', second],
    ['k', first],
    ['Escape', undefined],
  ] as const) {
    await after(page.keyboard.press(key));
    expect(await texts('#evidence h3')).toEqual(incident ? [incident.summary] : []);
  }
});

test('a slow answer leaves the old picture, and never replaces a newer one', async () => {
  await open();
  const list = await texts(SENTENCES);
  await page.route(/pattern=spike/, () => undefined);
  await page.getByLabel('Pattern').selectOption('spike');
  await $('#incidents[aria-busy=true]').waitFor();
  expect(await texts(SENTENCES)).toEqual(list);
  const cancelled = page.waitForEvent('requestfailed');
  await after(page.getByLabel('Pattern').selectOption('trend'));
  expect((await cancelled).url()).toContain('pattern=spike');
  expect(await texts(SENTENCES)).toEqual(await summaries('pattern=trend'));
});
