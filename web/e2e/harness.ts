// Starts servers and Chromium, for the browser tests, the benchmark and the screenshots.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';

export interface Server {
  url: string;
  stop(): Promise<void>;
}

export const { FORESTALL = '../build/forestall' } = process.env;

export async function serve(...args: string[]): Promise<Server> {
  const { FORESTALL_WEB } = process.env;
  const listen = args.includes('--listen') ? [] : ['--listen', '127.0.0.1:0'];
  const web = FORESTALL_WEB ? ['--web', FORESTALL_WEB] : [];
  const child = spawn(FORESTALL, ['serve', ...args, ...web, ...listen]);
  const closed = once(child, 'close');
  let [output, errors] = ['', ''];
  child.stderr.on('data', (data) => (errors += data));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', (data) => {
      const found = /http:\/\/127\.0\.0\.1:\d+(?=\D)/.exec((output += data));
      if (found) resolve(found[0]);
    });
    closed.then(() => reject(new Error(`${FORESTALL} stopped: ${errors}`)), reject);
  });
  const stop = async () => {
    child.kill();
    await closed;
  };
  return { url, stop };
}

export async function loaded(server: Server): Promise<Server> {
  while (!(await fetch(`${server.url}/healthz`)).ok) await sleep(100);
  return server;
}

export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = folders.map((folder) => join(folder, 'chromium')).find(existsSync);
  if (!executablePath) throw new Error('chromium is not on PATH');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** A page with storage of its own, for someone who has seen the tour unless `tour` is set. */
export async function newPage(
  browser: Browser,
  { tour = false, ...options }: BrowserContextOptions & { tour?: boolean } = {},
): Promise<Page> {
  const page = await browser.newPage({
    viewport: { width: 1366, height: 768 },
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
    ...options,
  });
  page.setDefaultTimeout(10_000);
  if (!tour) await page.addInitScript(() => localStorage.setItem('forestall.tour', 'seen'));
  return page;
}

/** Waits until every view on screen has its answer and has drawn it. */
export async function settled(page: Page): Promise<void> {
  await page.locator('#nodes, .summary').waitFor();
  await page.evaluate(async () => {
    for (let calm = 0; calm < 3; calm = document.querySelector('[aria-busy=true]') ? 0 : calm + 1) {
      await new Promise(requestAnimationFrame);
    }
  });
}

/** The point at these fractions of an element's width and height. */
export async function pointIn(target: Locator, across: number, down = 0.5): Promise<[number, number]> {
  await target.scrollIntoViewIfNeeded();
  const box = await target.boundingBox();
  if (!box) throw new Error(`${target} is not shown`);
  return [box.x + across * box.width, box.y + down * box.height];
}

/** Drags between two fractions of an element's width, and lets go unless told to hold. */
export async function dragAcross(target: Locator, from: number, to: number, hold = false): Promise<void> {
  const { mouse } = target.page();
  await mouse.move(...(await pointIn(target, from)));
  await mouse.down();
  await mouse.move(...(await pointIn(target, to)), { steps: 3 });
  if (!hold) await mouse.up();
}
