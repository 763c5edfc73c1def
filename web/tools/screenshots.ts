// Takes the pictures of docs/workbench.md: the demo's prevention page and, given the data, the Bitbrains case study.
// Usage: npm run screenshots -- [BITBRAINS]
import type { Page } from 'playwright-core';
import { dragAcross, launch, loaded, newPage, serve, settled, type Server } from '../e2e/harness';

const source = process.argv[2];

const day = (date: number) => Date.UTC(2013, 7, date, -2) / 1000;
const WEEK = `granularity=hour&range=${day(7)}_${day(15)}`;

const ROW = '.node-row[aria-current=true]';

const browser = await launch();

let server: Server;

async function shoot(
  name: string,
  query: string,
  colorScheme: 'light' | 'dark',
  steps: (page: Page) => Promise<string | undefined>,
) {
  const page = await newPage(browser, { colorScheme, timezoneId: 'Europe/Amsterdam' });
  await page.goto(`${server.url}/?${query}`);
  await settled(page);
  const part = await steps(page);
  await page.mouse.move(700, 1);
  await settled(page);
  await (part ? page.locator(part) : page).screenshot({ path: `../docs/images/${name}.png` });
  await page.close();
}

const click = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).first().click();

async function shootPrevention() {
  await shoot('workbench-prevention', 'page=prevention', 'light', async (page) => {
    await page.locator('.mark.is-prediction button').nth(3).click();
    return undefined;
  });
}

async function shootCaseStudy() {
  await shoot('workbench', '', 'light', async (page) => void (await page.locator('.incident').first().click()));
  await shoot('workbench-week', `${WEEK}&chart=areas`, 'dark', async () => 'main');
  await shoot('workbench-surge', `${WEEK}&node=96`, 'light', async () => ROW);
  await shoot('workbench-magnet', 'granularity=hour&node=96', 'light', async (page) => {
    await dragAcross(page.locator(`${ROW} .brush`), 10 / 30, 12 / 30);
    await click(page, 'Collapse');
    return ROW;
  });
  await shoot('workbench-map', `granularity=hour&range=${day(6)}_${day(17)}&glyphs=fans`, 'light', async (page) => {
    await click(page, 'Map');
    await page.locator('.outliers button').first().click();
    return '#map';
  });
}

async function whileServing(argument: string, walk: () => Promise<void>) {
  server = await loaded(await serve(argument));
  await walk().finally(server.stop);
}

try {
  await whileServing('--demo', shootPrevention);
  if (source) await whileServing(source, shootCaseStudy);
} finally {
  await browser.close();
}
