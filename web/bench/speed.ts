// Times the first useful screen and a brush, in the page's own clock. Usage: npm run bench -- URL
import { median } from 'd3-array';
import type { Page } from 'playwright-core';
import { dragAcross, launch, newPage, settled } from '../e2e/harness';

const RUNS = 7;
/** Chromium stays busy for a while after it opens a window, which is no cost of the page's. */
const WINDOW_START_MS = 1500;

/** Runs in the page: the time after the first frame in which all views but the map are drawn and none is loading. */
async function drawn(): Promise<number> {
  const has = (selector: string) => document.querySelector(selector) !== null;
  const marks = [
    '#incidents :is(ol, .empty strong)',
    '#fleet .bubble',
    '#timeline canvas',
    '.performance canvas[width]',
  ];
  do await new Promise(requestAnimationFrame);
  while (!marks.every(has) || has('.panel[aria-busy=true]:not(#map)'));
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now();
}

async function firstScreen(page: Page, url: string): Promise<number> {
  await page.addInitScript(`window.timing = (${drawn})()`);
  await page.goto(url);
  return page.evaluate<number>('window.timing');
}

async function brush(page: Page, from: number): Promise<number> {
  await settled(page);
  await dragAcross(page.locator('#timeline .brush'), from, from + 0.25, true);
  await page.evaluate(`void addEventListener('pointerup', (event) => {
    window.timing = (${drawn})().then((end) => end - event.timeStamp);
  })`);
  await page.mouse.up();
  return page.evaluate<number>('window.timing');
}

const url = process.argv[2];
if (!url) {
  console.error('usage: npm run bench -- URL');
  process.exit(2);
}

const browser = await launch();
const firsts: number[] = [];
const brushes: number[] = [];
try {
  for (let run = 0; run < RUNS; run++) {
    // A new page has an empty cache, and a new range has no answers that the server could have kept.
    const page = await newPage(browser);
    await page.waitForTimeout(WINDOW_START_MS);
    firsts.push(await firstScreen(page, url));
    brushes.push(await brush(page, 0.05 + (0.65 * run) / RUNS));
    await page.close();
  }
} finally {
  await browser.close();
}

const ms = (time = NaN) => `${Math.round(time)} ms`;
const row = (work: string, times: number[], target: number) =>
  `| ${work} | ${ms(median(times))} | ${ms(Math.max(...times))} | ${ms(target)} |`;
console.log(`| Work | Median of ${RUNS} | Slowest | Target |\n|---|---|---|---|`);
console.log(row('First useful screen', firsts, 1000));
console.log(row('A brush to all views but the cluster map redrawn', brushes, 200));
