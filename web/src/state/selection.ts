import { PATTERNS, type Span } from '../api/types';
import { queryString, type Query } from '../lib/query';
import type { Edit } from '../lib/warp';

interface Field<T> {
  read(texts: string[]): T;
  write(value: T): Query[string];
}

const numbers = (text = '') => text.split('_').map((part) => (part ? Number(part) : NaN));
// Later than this is no date that a browser can show.
const isSpan = (from = NaN, to = NaN) => Number.isInteger(from) && Number.isInteger(to) && from < to && to < 1e12;

const name: Field<string | null> = { read: ([text]) => text ?? null, write: (value) => value };
const names: Field<string[]> = { read: (texts) => texts, write: (value) => value };
const words: Field<string> = { read: ([text]) => text ?? '', write: (value) => value || null };
const whole: Field<number | null> = {
  read: ([text = '']) => (/^\d{1,15}$/.test(text) ? Number(text) : null),
  write: (value) => value,
};
const span: Field<Span | null> = {
  read([text]) {
    const [from = NaN, to = NaN] = numbers(text);
    return isSpan(from, to) ? { from, to } : null;
  },
  write: (value) => value && `${value.from}_${value.to}`,
};
const edits: Field<Edit[]> = {
  read: (texts) =>
    texts.flatMap((text) => {
      const [from = NaN, to = NaN, weight = NaN] = numbers(text);
      return isSpan(from, to) && weight >= 0 && weight < Infinity ? [{ from, to, weight }] : [];
    }),
  write: (value) => value.map((edit) => `${edit.from}_${edit.to}_${edit.weight}`),
};

/** The first option is the default. */
function choice<const T extends string>(first: T, ...others: T[]): Field<T> {
  return {
    read: ([text]) => others.find((option) => option === text) ?? first,
    write: (value) => (value === first ? null : value),
  };
}

const FIELDS = {
  /** `auto` is the fleet, unless the server has only agents. */
  page: choice('auto', 'fleet', 'prevention'),
  agent: name,
  entry: whole,
  target: name,
  kind: choice('any', 'violation', 'prediction', 'action', 'notice'),
  /** What the prevention page is zoomed to. An agent's journal need not cover the fleet's time. */
  during: span,
  incident: whole,
  node: name,
  metric: name,
  datacenter: name,
  cluster: name,
  /** The brushed range, which the incident list keeps while `focus` takes the other views to one incident. */
  range: span,
  focus: span,
  zoom: span,
  hide: names,
  granularity: choice('auto', 'minute', 'hour', 'day'),
  q: words,
  severity: choice('any', 'critical', 'warning'),
  pattern: choice('any', ...PATTERNS),
  status: choice('active', 'real', 'muted', 'all'),
  order: choice('worst', 'newest'),
  event: whole,
  /** The node that the list keeps to. Opening an incident selects its node, but must leave the list alone. */
  of: name,
  chart: choice('bars', 'areas'),
  mode: choice('horizon', 'lines', 'pca'),
  strips: choice('6', '12', '40'),
  offset: whole,
  warp: edits,
  glyphs: choice('dots', 'fans'),
};

/** All that the address holds. */
export type Selection = { [K in keyof typeof FIELDS]: ReturnType<(typeof FIELDS)[K]['read']> };

const fields = Object.entries(FIELDS) as [keyof Selection, Field<unknown>][];

/** Whatever is malformed takes its default. */
export function parseSelection(search: string): Selection {
  const params = new URLSearchParams(search);
  return Object.fromEntries(fields.map(([key, field]) => [key, field.read(params.getAll(key))])) as Selection;
}

export function formatSelection(selection: Selection): string {
  return queryString(Object.fromEntries(fields.map(([key, field]) => [key, field.write(selection[key])])));
}
