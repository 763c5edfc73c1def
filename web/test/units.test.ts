import { expect, test } from 'vitest';
import { abridge, clauses, placeName, shortNames } from '../src/lib/names';
import { formatScore, formatValue, plural } from '../src/lib/units';

test.each([
  [8388608, 'Memory usage', 'KB', '8 GiB'],
  [12500, 'Disk read', 'KB/s', '12.5 MB/s'],
  [5852, 'CPU usage', 'MHZ', '5.85 GHz'],
  [0, 'CPU usage', 'MHZ', '0 MHz'],
  [96.14, 'CPU usage [%]', '', '96.1%'],
  [3 * 2 ** 30, 'heap_bytes{area="old"}', '', '3 GiB'],
  [42, 'cpu_percent', '', '42%'],
  [1500, 'latency_ms', '', '1.5 s'],
  [0.012, 'wait_seconds', '', '12 ms'],
  [0.25, 'disk_write_mb_per_s', '', '250 KB/s'],
  [2500, 'uplink', 'Mb/s', '2.5 Gbit/s'],
  [2048, 'copy', 'MiB/s', '2 GiB/s'],
  [1200, 'requests_per_s', '', '1.2k/s'],
  [61, 'temperature_celsius', '', '61 °C'],
  [900, 'fan', 'rpm', '900 rpm'],
  [-2048, 'free_bytes', '', '−2 KiB'],
  [7, 'items', '', '7'],
  [1e30, 'items', '', '1.0e+30'],
  [null, 'items', '', 'no data'],
])('%s of %s [%s] reads %s', (value, metric, unit, text) => {
  expect(formatValue(value, { metric, unit, rate: false })).toBe(text);
});

test('a counter reads per second', () => {
  expect(formatValue(2e6, { metric: 'sent_bytes_total', unit: '', rate: true })).toBe('2 MB/s');
  expect(formatValue(3, { metric: 'errors_total', unit: '', rate: true })).toBe('3/s');
});

test('scores, counts and names are short', () => {
  expect([0.04, 41.6, 12345].map(formatScore)).toEqual(['0.0', '42', '12.3k']);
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
