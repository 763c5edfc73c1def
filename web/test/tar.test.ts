import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { tar } from '../src/lib/tar';

test('the system tar reads every name and content back', async () => {
  const files = { 'a.csv': 'x'.repeat(512), 'empty.csv': '', [`eu/${'é'.repeat(80)}.csv`]: 'time,cpu\n' };
  const archive = tar(Object.entries(files).map(([path, text]) => ({ path, content: new Blob([text]) })));
  const input = Buffer.from(await archive.arrayBuffer());
  for (const [path, text] of Object.entries(files)) {
    expect(execFileSync('tar', ['-xOf', '-', path], { input }).toString()).toBe(text);
  }
});
