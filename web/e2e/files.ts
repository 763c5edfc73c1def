import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** Goes when the tests of the file are done. */
export const folder = mkdtempSync(join(tmpdir(), 'forestall-e2e-'));
afterAll(() => rmSync(folder, { recursive: true }));

export function file(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}
