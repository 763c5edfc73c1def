import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launch, loaded, newPage, pointIn, serve, settled, type Server } from './harness';

/** The page of the running test. */
export let page: Page;
let browser: Browser;
let server: Server;
let problems: string[] = [];
let excused: RegExp | null = null;
let shared: Server | null = null;

beforeAll(async () => {
  browser = await launch();
});
afterAll(() => Promise.all([browser.close(), shared?.stop()]));

// Chromium reports a violation of the content security policy as a console error.
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  if (server !== shared) await server.stop();
  const unexpected = problems.filter((problem) => !excused?.test(problem));
  [problems, excused] = [[], null];
  expect(unexpected).toEqual([]);
});

/** Lets the running test cause these console errors. */
export function excuse(pattern: RegExp): void {
  excused = pattern;
}

/** Gives all tests of the file one demo fleet. */
export function useDemo(): void {
  beforeAll(async () => {
    server = shared = await loaded(await serve('--demo'));
  });
}

/** Gives the running test a server of its own. */
export async function useServer(...args: string[]): Promise<Server> {
  return (server = await loaded(await serve(...args)));
}

export async function visit(address = '', options: Parameters<typeof newPage>[1] = {}): Promise<void> {
  page = await newPage(browser, options);
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(String(error)));
  page.on('request', (request) => request.url().startsWith(server.url) || problems.push(`Fetched ${request.url()}`));
  await page.goto(`${server.url}/${address}`);
}

export async function open(...args: Parameters<typeof visit>): Promise<void> {
  await visit(...args);
  await settled(page);
}

export async function api<T>(path: string): Promise<T> {
  return (await fetch(`${server.url}/api/v1/${path}`)).json() as Promise<T>;
}

export const $ = (selector: string): Locator => page.locator(selector);
export const texts = (selector: string): Promise<string[]> => $(selector).allTextContents();
export const param = (name: string): string | null => new URL(page.url()).searchParams.get(name);
export const span = (name: string): number[] => (param(name) ?? '').split('_').map(Number);

export const button = (name: string, within = 'body'): Locator =>
  $(within).first().getByRole('button', { name, exact: true }).first();

/** Does something, and waits for the views to follow. */
export async function after(action: Promise<unknown>): Promise<void> {
  await action;
  await settled(page);
}

export const press = (name: string, within?: string): Promise<void> => after(button(name, within).click());

/** A fingerprint of what a canvas shows. */
export function picture(selector: string): Promise<number> {
  return $(selector)
    .first()
    .evaluate((canvas: HTMLCanvasElement) => {
      const pixels = canvas.getContext('2d')?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      let hash = 0;
      for (const byte of pixels) hash = (hash * 31 + byte) | 0;
      return hash;
    });
}

export async function tipAt(selector: string, across = 0.5, down = 0.5): Promise<string> {
  const point = await pointIn($(selector).first(), across, down);
  await settled(page);
  await page.mouse.move(...point, { steps: 2 });
  return page.getByRole('tooltip').innerText();
}

export async function widthOf(selector: string): Promise<number> {
  return (await $(selector).first().boundingBox())?.width ?? 0;
}
