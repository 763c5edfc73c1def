import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { file, folder } from './files';
import { pointIn, settled } from './harness';
import { $, after, button, excuse, open, page, param, press, texts, tipAt, useServer, visit } from './session';
import { spikes, table } from './tables';

const single = () => file('solo.csv', table(['cpu_percent']));

test('an empty server refuses a bad file, and takes several good ones as one import', async () => {
  excuse(/status of 4\d\d/);
  await useServer();
  await visit();
  await $('input[type=file]').setInputFiles(file('notes.csv', 'no table here\n'));
  expect(await page.getByRole('alert').innerText()).toMatch(/^Nothing was imported: .+/);
  const imports: string[] = [];
  page.on('request', (request) => request.method() === 'POST' && imports.push(request.url()));
  await after($('input[type=file]').setInputFiles(['a', 'b'].map((node) => file(`${node}.csv`, table(['cpu'])))));
  expect((await texts('.card .name')).sort()).toEqual(['a', 'b']);
  expect(imports).toHaveLength(1);
  expect(await $('.notice').innerText()).toContain('2,304 samples of 2 nodes');
});

test('a dropped file of one metric gives every view, in the viewer’s zone', async () => {
  await useServer();
  await visit('', { timezoneId: 'Asia/Kolkata' });
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'web-7.csv'));
      return transfer;
    },
    table(['heap_bytes']),
  );
  await after($('.drop').dispatchEvent('drop', { dataTransfer }));
  expect(await $('.incident time').first().innerText()).toBe('5 Mar, 17:30');
  await after($('.bubble.node').click());
  expect(param('node')).toBe('web-7');
  await after($('.incident').first().click());
  expect(await $('#evidence').innerText()).toMatch(/Expected: [\d.]+ B[^]*Too few peers/);
  await press('Map');
  expect(await $('[role=alert]').count()).toBe(0);
});

test('a dropped folder places its nodes', async () => {
  for (const cluster of ['db', 'web']) {
    mkdirSync(join(folder, 'eu', cluster), { recursive: true });
    file(`eu/${cluster}/${cluster}-1.csv`, table(['cpu']));
  }
  await useServer();
  await visit();
  const [x, y] = await pointIn($('.drop'), 0.5);
  // Only the browser itself can make a drop that holds a folder.
  const devTools = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, 'eu')], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await devTools.send('Input.dispatchDragEvent', { type, x, y, data });
  await settled(page);
  expect((await texts('.bubble')).sort()).toEqual(['db', 'eu', 'web']);
});

test('a data centre with many clusters shows the worst, and opens when clicked', async () => {
  const places = Array.from({ length: 78 }, (_, i) => ({
    datacenter: `dc-${i % 2}`,
    cluster: `c-${i}`,
    node: `n-${i}`,
  }));
  await useServer(file('crowded.csv', table(['cpu'], places)));
  await open();
  expect(await $('.bubble.cluster').count()).toBeLessThan(78);
  await after($('.bubble.centre').first().press('Enter'));
  const names = await texts('.bubble');
  expect([param('datacenter'), names[0], names.length]).toEqual(['dc-0', 'c-0', 8]);

  await after($('.bubble').first().click());
  expect(param('cluster')).toBe('c-0');
  await after($('.bubble').first().click());
  expect([param('datacenter'), param('cluster')]).toEqual(['dc-0', null]);
  await press('All data centres');
  expect(await texts('.bubble.centre')).toEqual(['dc-0', 'dc-1']);
});

test('of 40 metrics the most anomalous comes first, and all can be shown', async () => {
  await useServer(file('wide.csv', table(['zz_spiking', ...Array.from({ length: 39 }, (_, i) => `m${i}`)])));
  await open();
  expect((await texts('#legend button'))[0]).toBe('zz_spiking');
  expect(await texts('.labels button')).toHaveLength(6);
  await after(page.getByLabel('Metrics for each node').selectOption('40'));
  const labels = await texts('.labels button');
  expect([labels[0], labels.length]).toEqual(['zz_spiking', 40]);

  const fills = (selector: string) =>
    $(selector).evaluateAll((all) =>
      all.map((one) => getComputedStyle(one).backgroundColor + getComputedStyle(one).backgroundImage),
    );
  const legend = new Set(await fills('#legend input'));
  expect(legend.size).toBe(40);
  expect(new Set(await fills('.labels .swatch'))).toEqual(legend);
  expect(new Set(await fills('.metric-bars span'))).toEqual(legend);
});

test('a repeat of an expected incident is silent, one three times larger fires, and undo brings all back', async () => {
  const [first, repeat, dip, larger] = ['7 Mar', '13 Mar', '19 Mar', '26 Mar'];
  await useServer(
    file(
      'a.csv',
      spikes([
        [5.125, 20],
        [11.375, 22],
        [17.75, -20],
        [24.875, 90],
      ]),
    ),
  );
  await open();
  const listed = async () => (await texts('.incident time')).map((text) => text.split(',')[0]).sort();
  const expectListed = (...days: string[]) => expect.poll(listed).toEqual(days.sort());
  const openIncident = (day: string) =>
    after(
      $('.incident')
        .filter({ hasText: `${day},` })
        .click(),
    );
  await expectListed(first, repeat, dip, larger);

  await openIncident(first);
  await press('Expected');
  await expectListed(dip, larger);
  expect(await $('.verdict [role=status]').innerText()).toContain('Muted, with 1 repeat.');
  expect(await $('#incidents .subtitle').innerText()).toContain('2 muted');

  await after(page.getByLabel('Status').selectOption('muted'));
  await expectListed(first, repeat);
  await openIncident(repeat);
  expect(await texts('#evidence .badge')).toContain('Muted');
  await press('Repeats an expected incident');
  await press('Undo mark');
  await expectListed();
  await after(page.getByLabel('Status').selectOption('active'));
  await expectListed(first, repeat, dip, larger);
});

test('hostile names stay text everywhere', async () => {
  const node = '<img src=x onerror=alert(1)>&node=#%';
  const metric = '<script>alert("m")</script>';
  const nodes = [node, '__proto__', 'w'.repeat(200), '"\'`${x}'];
  const places = nodes.map((node, i) => ({
    node,
    datacenter: '<b>dc</b>',
    cluster: i < 3 ? '<svg onload=1>' : 'constructor',
  }));
  await useServer(file('hostile.csv', table([metric, 'toString'], places)));
  await open();
  expect((await texts('.card .name')).sort()).toEqual([...nodes].sort());
  expect(await tipAt('.bubble.cluster')).toContain('<b>dc</b> / <svg onload=1>');
  await after($('.bubble.cluster').first().click());
  await after($('.incident').first().click());
  await after(page.reload());
  expect([param('node'), param('metric')]).toEqual([node, metric]);
  expect(await $('#evidence h3').innerText()).toContain(metric);
  expect(await tipAt('.performance .brush')).toContain(metric);
  await press('Map');
  await $('#finder').fill('<img');
  expect(await $('#matches [role=option]').innerText()).toContain(node);
  expect(await $('#app script, #app [onerror], #app [onload]').count()).toBe(0);
  expect(await $('main').evaluate((main) => main.scrollWidth - main.clientWidth)).toBe(0);
});

test('a token is asked for, kept for the tab, and taken out of a link', async () => {
  excuse(/status of 401/);
  const token = 'a-token-for-this+test/only=';
  await useServer(single(), '--token-file', file('token', token));
  await visit();
  await page.getByLabel('Token').fill('wrong');
  await button('Open').click();
  expect(await page.getByRole('alert').innerText()).toContain('did not accept');
  await page.getByLabel('Token').fill(token);
  await press('Open');
  await after(page.reload());
  expect(await texts('.card .name')).toEqual(['solo']);

  await open(`?mode=pca#token=${token}`);
  expect(page.url()).toMatch(/\?mode=pca$/);
});

test('the page waits while the server loads', async () => {
  await useServer(single());
  await visit();
  await page.route('**/fleet', async (route) => {
    const fleet = await (await route.fetch()).json();
    await route.fulfill({ json: { ...fleet, state: 'loading' } });
  });
  await page.reload();
  expect(await $('h1').innerText()).toContain('Reading and scoring');
  await after(page.unrouteAll({ behavior: 'wait' }));
  expect(await texts('.card .name')).toEqual(['solo']);
});

test('failures say what happened, and can be retried', async () => {
  excuse(/status of 404|ERR_FAILED/);
  await useServer(single());
  await open('?incident=99999&range=5_9&mode=nonsense');
  expect(await $('#evidence [role=alert]').innerText()).toMatch(/incident/i);
  await press('Close the incident');
  await page.route('**/timeline?*', (route) => route.abort(), { times: 1 });
  await press('Hour');
  expect(await page.getByRole('alert').innerText()).toContain('does not answer');
  await press('Try again');
  expect(await texts('#timeline .subtitle, [role=alert]')).toEqual(['Score per 1 h']);
});
