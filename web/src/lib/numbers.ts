import type { Values } from '../api/types';

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

export const present = (values: Values): number[] => values.filter((value) => value !== null);

/** 0 if there are no values. A typed array sorts natively, and so is fast before any code has warmed up. */
export function median(values: Values): number {
  const sorted = new Float64Array(present(values)).sort();
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

function extent(values: Values): [number, number] {
  const known = present(values);
  return known.length ? [Math.min(...known), Math.max(...known)] : [0, 0];
}

/** Maps `from` onto `to` linearly, at a fraction of the cost of a d3 scale. */
export function linear([from, fromEnd]: [number, number], [to, toEnd]: [number, number]): (value: number) => number {
  const slope = (toEnd - to) / (fromEnd - from);
  return (value) => to + (value - from) * slope;
}

/** The least and greatest of all values, kept apart so that a flat series still has a scale. */
export function bounds(...lists: Values[]): [number, number] {
  const [low, high] = extent(([] as Values).concat(...lists));
  const margin = low === high ? Math.abs(low) / 10 || 1 : 0;
  return [low - margin, high + margin];
}

export function spread(values: Values): number {
  const [low, high] = extent(values);
  return high - low;
}

/** Scales to [-1, 1]. A flat series lies on 0. */
export function normalise(values: Values): Values {
  const [low, high] = bounds(values);
  return values.map((value) => (value === null ? null : (2 * (value - low)) / (high - low) - 1));
}

/** The running totals of the layers, starting with a floor of zeros. Gaps add nothing. */
export function stack(layers: Values[], count: number): number[][] {
  let level = new Array<number>(count).fill(0);
  return [level, ...layers.map((layer) => (level = level.map((base, i) => base + (layer[i] ?? 0))))];
}

/** The top of a scale for values from 0: their greatest, unless that one would flatten all the others. */
export function ceiling(values: number[]): number {
  const [first = 0, second = 0] = [...values].sort((a, b) => b - a);
  const crowded = values.filter((value) => value > 0).length >= 10;
  return (crowded && first > 2.5 * second ? second : first) || 1;
}
