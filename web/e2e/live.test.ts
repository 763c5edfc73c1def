import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { file, folder } from './files';
import { FORESTALL, settled } from './harness';
import { ago, crowded, HOSTILE, quiet, writeJournal } from './journals';
import { $, after, button, excuse, open, page, param, picture, press, texts, tipAt, useServer } from './session';
import { spikes, table } from './tables';

/** Coming back to the tab asks at once, which spares the wait for the next round. */
function eventually(selector: string) {
  return expect.poll(async () => {
    await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
    return (await texts(selector)).join('|');
  });
}

const hasFocus = (selector: string) => $(selector).evaluate((element) => element === document.activeElement);

test('an import and a restart update the page in place', async () => {
  excuse(/ERR_CONNECTION/);
  const db = ['--db', join(folder, 'fleet.db')];
  const add = (name: string, text: string) =>
    execFileSync(FORESTALL, ['import', file(name, text), ...db], { stdio: 'pipe' });
  add('a.csv', table(['cpu']));
  const server = await useServer(...db);
  await open();
  await after($('.incident').first().click());
  const [address, timeline] = [page.url(), await picture('#timeline canvas')];
  await button('Real').focus();
  await $('main').evaluate((main) => {
    main.scrollTop = 90;
    const flicker = () => document.querySelector('[aria-busy=true], .loading, .gate') && console.error('It flickered');
    new MutationObserver(flicker).observe(document.body, { subtree: true, childList: true, attributes: true });
  });

  add('b.csv', spikes([[20.5, 50]]));
  // This one waits for the page's own round.
  await expect.poll(() => texts('.incident strong')).toContain('b');
  await settled(page);
  expect(await picture('#timeline canvas')).not.toBe(timeline);

  await server.stop();
  await eventually('#top [role=status]').toBe('Reconnecting…');
  add('c.csv', spikes([[25.5, 50]]));
  await useServer(...db, '--listen', new URL(server.url).host);
  await eventually('.incident strong').toContain('c');
  expect(await $('#top [role=status], [role=alert]').count()).toBe(0);
  expect([page.url(), await $('main').evaluate((main) => main.scrollTop)]).toEqual([address, 90]);
  expect(await hasFocus('.verdict button:last-child')).toBe(true);

  await page.goto(`${server.url}/?page=prevention`);
  expect(await $('.gate').innerText()).toContain('forestall serve --journal');
});

test('a server with only agents opens on their journals, and follows them', async () => {
  const path = writeJournal(join(folder, 'quiet.db'), quiet);
  await useServer('--journal', path, '--journal', writeJournal(join(folder, 'crowded.db'), crowded));
  await open();
  expect(await texts('.figure')).toEqual(['0', '1', 'Nothing', 'Acting']);
  expect(await tipAt('.slo .brush', 0.18)).toMatch(/97\.5%[^]*Violated: it should be at least 99\.9%/);
  expect(await tipAt('.slo .brush', 0.5)).toContain('no data');
  await after($('.lane > button').click());
  await after($('.entry').last().click());
  expect([param('target'), await $('#entry h3').innerText()]).toEqual([HOSTILE, `Violated: ${HOSTILE}`]);
  expect(await $('#app [onerror]').count()).toBe(0);

  writeJournal(path, {
    entries: [{ time: ago(0), kind: 'violation', slo: HOSTILE, summary: 'again', outcome: 'open' }],
  });
  await eventually('#attention .figure, .slo .badge').toBe(`Violation of ${HOSTILE}|Violated now`);
  expect(await hasFocus('.entry[aria-current=true]')).toBe(true);
  await press('Again', '#attention');
  expect(await texts('#entry h3')).toEqual(['Again']);
  writeJournal(path, { kept: { alive: ago(3600) } });
  await eventually('#attention .figure, #agent .figure').toBe('The agent|Silent');

  await after(page.getByRole('combobox', { name: 'Agent' }).selectOption('crowded'));
  expect([await $('.slo').count(), await $('.lane').count()]).toEqual([20, 100]);
  expect(await $('#journal').innerText()).toMatch(/500 of 600[^]*Only the latest 500/);
  await after(page.goto(page.url() + '&entry=3'));
  expect(await texts('#entry .subtitle')).toEqual(['Scale up on vm-14']);
  expect(await $('.entry[aria-current=true], .mark [aria-current=true]').count()).toBe(2);
  expect(await $('main').evaluate((main) => main.scrollHeight - main.clientHeight)).toBe(0);
});

test('samples that remote write refuses are shown until dismissed', async () => {
  const server = await useServer('--db', join(folder, 'capped.db'), '--max-series', '1');
  const field = (number: number, ...bytes: number[]) => [(number << 3) | 2, bytes.length, ...bytes];
  const series = (name: string) => {
    const label = field(1, ...field(1, ...Buffer.from('__name__')), ...field(2, ...Buffer.from(name)));
    return field(1, ...label, ...field(2, 16, 1));
  };
  const message = [...series('a'), ...series('b')];
  const send = () =>
    fetch(`${server.url}/api/v1/write`, {
      method: 'POST',
      headers: { 'Content-Encoding': 'snappy', 'Content-Type': 'application/x-protobuf' },
      body: new Uint8Array([message.length, (message.length - 1) << 2, ...message]),
    });
  expect((await send()).status).toBe(400);
  await open();
  await eventually('.notice p').toContain('--max-series');
  await button('Dismiss').click();
  await send();
  await eventually('.notice p').toBe('');
});
