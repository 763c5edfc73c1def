import { expect, test } from 'vitest';
import { abridge, clauses, placeName, shortNames } from '../src/lib/names';
import { formatCount, formatScore, formatValue, plural } from '../src/lib/units';

const kibibytes = { ladder: [' B', ' KiB', ' MiB', ' GiB'].map((label, i) => ({ label, factor: 1024 ** (i - 1) })) };

test.each([
  [8388608, '8 GiB'],
  [1023, '1023 KiB'],
  [1024, '1 MiB'],
  [-2048, '−2 MiB'],
  [0.5, '512 B'],
  [0.0001, '0.102 B'],
  [0, '0 KiB'],
  [1e30, '1.0e+30 KiB'],
  [null, 'no data'],
])('%s KiB reads %s', (value, text) => {
  expect(formatValue(value, kibibytes)).toBe(text);
});

test('scores, counts and names are short', () => {
  expect([0.04, 41.6, 12345].map(formatScore)).toEqual(['0.0', '42', '12.3k']);
  expect([999, 1000, 1234567].map(formatCount)).toEqual(['999', '1,000', '1,234,567']);
  expect([plural(1, 'node'), plural(5000, 'node')]).toEqual(['1 node', '5,000 nodes']);
  expect([placeName({ datacenter: '', cluster: 'db' }), placeName({ datacenter: 'eu', cluster: 'db' })]).toEqual([
    'db',
    'eu / db',
  ]);
  expect([abridge('web-1', 60), abridge('a-very-long-name', 40), abridge('web-1', 10)]).toEqual([
    'web-1',
    'a-v…ame',
    '',
  ]);
});

test('a label keeps its unit only where that tells it from another', () => {
  const labels = shortNames(['CPU [%]', 'CPU [MHZ]', 'Memory [KB]', '[x]']);
  expect([...labels.values()]).toEqual(['CPU [%]', 'CPU [MHZ]', 'Memory', '[x]']);
});

test('a summary splits before its circumstances', () => {
  expect(clauses('cpu rose, along with load; its peers did not')).toEqual([
    'cpu rose',
    ', along with load; its peers did not',
  ]);
  expect(clauses('stopped reporting')).toEqual(['stopped reporting', '']);
});
