import { deviation, max, mean, min } from 'd3-array';
import type { Trace, Values } from '../api/types';
import { median, present } from './numbers';

export const BANDS = 3;

/** Each point's least or greatest value, whichever is further from the usual, so that no spike is averaged away. */
export function extremes(trace: Pick<Trace, 'min' | 'mean' | 'max'>): Values {
  const usual = median(trace.mean);
  return trace.max.map((high, i) => {
    const low = trace.min[i];
    return high === null || low == null ? null : high - usual >= usual - low ? high : low;
  });
}

/** Maps a value to [-1, 1] about the centre. A node that is merely always above or below stays in the palest band. */
export function horizonScale(values: Values, centre: number | null): (value: number) => number {
  const middle = centre ?? mean(values) ?? 0;
  const distances = present(values).map((value) => Math.abs(value - middle));
  const reach = Math.max(...distances, (BANDS + 1) * median(distances), Math.abs(middle) * 1e-3) || 1;
  return (value) => (value - middle) / reach;
}

export interface Summary {
  max: number;
  mean: number;
  min: number;
  deviation: number;
}

/** What a magnet glyph shows of the points from `first` to `last`. */
export function summarise(trace: Pick<Trace, 'min' | 'mean' | 'max'>, first: number, last: number): Summary | null {
  const part = (values: Values) => values.slice(first, last + 1);
  const middle = mean(part(trace.mean));
  if (middle === undefined) return null;
  return {
    max: max(present(part(trace.max))) ?? middle,
    mean: middle,
    min: min(present(part(trace.min))) ?? middle,
    deviation: deviation(part(trace.mean)) ?? 0,
  };
}
