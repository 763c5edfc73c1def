import type { Metric } from '../api/types';

/** Units from small to large, each with its size in the first. */
type Ladder = [label: string, size: number][];

const powers = (base: number, labels: string[]): Ladder => labels.map((label, i) => [label, base ** i]);
const PLAIN = powers(1000, ['', 'k', 'M', 'G', 'T']);
const BYTES = powers(1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB', ' PiB']);
const BYTE_RATE = powers(1000, [' B/s', ' KB/s', ' MB/s', ' GB/s', ' TB/s']);
const BIT_RATE = powers(1000, [' bit/s', ' kbit/s', ' Mbit/s', ' Gbit/s', ' Tbit/s']);
const HERTZ = powers(1000, [' Hz', ' kHz', ' MHz', ' GHz']);
const TIME: Ladder = [...powers(1000, [' ns', ' µs', ' ms', ' s']), [' min', 6e10], [' h', 3.6e12], [' d', 8.64e13]];
const TIME_RUNGS = [/^(ns|nanoseconds)$/, /^([uµ]s|microseconds)$/, /^(ms|milliseconds)$/, /^(s|secs?|seconds)$/];

const NAME_ENDING =
  /_((?:[kmgt]i?b|bytes|bits)(?:_per_s(?:ec|econd)?)?|per_s(?:ec|econd)?|percent|pct|[num]s|(?:milli|micro|nano)?seconds|[kmg]?hz|hertz|celsius)$/i;

interface Unit {
  ladder: Ladder;
  /** The rung that the source's values are in. */
  rung: number;
  suffix?: string;
}

function unitText({ metric, unit, rate }: Metric): string {
  const name = metric.replace(/\{.*$/s, '').replace(/_(total|sum)$/, '');
  const stated = unit || /[[(]([^[\]()]+)[\])]$/.exec(name)?.[1] || NAME_ENDING.exec(name)?.[1] || '';
  return stated.replace(/_?per_s(ec|econd)?$/i, '/s') + (rate ? '/s' : '');
}

function unitOf(metric: Metric): Unit {
  const text = unitText(metric);
  const lower = text.toLowerCase();
  const rung = Math.max(0, ' kmgt'.indexOf(lower.charAt(0)));
  if (/^([kmgt]?(bits?\/s|bps))$/.test(lower) || /^[KMG]b\/s$/.test(text)) return { ladder: BIT_RATE, rung };
  if (/^([kmgt]i?b|b|bytes?)$/.test(lower)) return { ladder: BYTES, rung };
  if (/^([kmgt]b|b|bytes?)\/s$/.test(lower)) return { ladder: BYTE_RATE, rung };
  if (/^[kmgt]ib\/s$/.test(lower)) return { ladder: BYTES, rung, suffix: '/s' };
  if (/^([kmg]?hz|hertz)$/.test(lower)) return { ladder: HERTZ, rung };
  const time = TIME_RUNGS.findIndex((pattern) => pattern.test(lower));
  if (time >= 0) return { ladder: TIME, rung: time };
  if (/^(%|percent|pct)$/.test(lower)) return { ladder: PLAIN, rung: 0, suffix: '%' };
  if (lower === 'celsius') return { ladder: PLAIN, rung: 0, suffix: ' °C' };
  return { ladder: PLAIN, rung: 0, suffix: text === '' || text === '/s' ? text : ` ${text}` };
}

function digits(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e6)) return value.toExponential(1).replaceAll('-', '−');
  return String(size >= 100 ? Math.round(value) : Number(value.toPrecision(3))).replace('-', '−');
}

/** The unit that suits values of about this size: its label, and how many of the source's units it holds. */
export function displayUnit(size: number, metric: Metric): { label: string; factor: number } {
  const { ladder, rung, suffix = '' } = unitOf(metric);
  const own = ladder[rung]?.[1] ?? 1;
  const fitting = ladder.filter(([, step], i) => i === 0 || step <= (Math.abs(size) || 1) * own);
  const [label = '', step = 1] = fitting.at(-1) ?? [];
  return { label: label + suffix, factor: step / own };
}

export const UNITLESS: Metric = { metric: '', unit: '', rate: false };

export function formatValue(value: number | null | undefined, metric: Metric = UNITLESS): string {
  if (value == null) return 'no data';
  // No prefix is large enough for these.
  const { label, factor } = displayUnit(Math.abs(value) < 1e18 ? value : 1, metric);
  return digits(value / factor) + label;
}

export const formatScore = (score: number): string => (score < 10 ? score.toFixed(1) : formatValue(Math.round(score)));

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
