// An SLO's readings, made ready to draw.
import { quantile } from 'd3-array';
import type { Journal, Slo } from '../api/journal';
import type { Values } from '../api/types';
import { clamp, present } from './numbers';
import { DAY } from './time';
import { displayUnit, formatValue } from './units';

/** The agent keeps one reading in five minutes of what is older than three days. */
const THINNED = { after: 3 * DAY, step: 300 };
const STEPS_TO_A_GAP = 2.5;

export interface Track {
  /** The edges of the values, so one more than those. */
  times: number[];
  values: Values;
}

/** Each reading lasts until the next, unless that is late: then a null lies between. */
export function trackOf({ readings }: Slo, { span, step, extent }: Pick<Journal, 'span' | 'step' | 'extent'>): Track {
  const track: Track = { times: [], values: [] };
  const add = (time: number, value: number | null) => {
    track.times.push(time);
    track.values.push(value);
  };
  const stepAt = (time: number) => (time < extent.to - THINNED.after ? Math.max(step, THINNED.step) : step);
  const end = Math.min(span.to, extent.to);
  if ((readings[0]?.[0] ?? Infinity) - span.from > STEPS_TO_A_GAP * stepAt(span.from)) add(span.from, null);
  readings.forEach(([time, value], i) => {
    add(time, value);
    if ((readings[i + 1]?.[0] ?? end) - time > STEPS_TO_A_GAP * stepAt(time)) add(time + stepAt(time), null);
  });
  track.times.push(end);
  return track;
}

export function valueAt({ times, values }: Track, time: number): number | null {
  return values[times.findIndex((edge) => edge > time) - 1] ?? null;
}

/** Holds the bound and the usual values. A brief spike is left outside, or it would flatten both. */
export function domainOf({ bound, side }: Slo, values: Values): [number, number] {
  const excesses = present(values).map((value) => side * (value - bound));
  const [least = 0, low = 0, high = 0, most = 0] = [0, 0.1, 0.75, 1].map((share) => quantile(excesses, share));
  const safest = side === 1 ? Math.max(bound, -least) : 1.1 * Math.min(-least, low < 0 ? -3 * low : Infinity);
  const room = safest > 0 ? safest : Math.max(most, 0) / 4 || Math.abs(bound) / 10 || 1;
  const beyond = clamp(1.05 * most, room / 5, Math.max(room / 2, 1.5 * high));
  return side === 1 ? [bound - room, bound + beyond] : [bound - beyond, bound + room];
}

export const breaks = ({ bound, side }: Slo, value: number | null): boolean =>
  value !== null && side * (value - bound) > 0;

/** Near the bound three digits are too few: 99.95% is not 100%. */
export function formatReading(value: number | null, slo: Slo): string {
  if (value === null || Math.abs(value - slo.bound) > Math.abs(slo.bound) / 100) return formatValue(value, slo);
  const { label, factor } = displayUnit(value, slo);
  return Number((value / factor).toPrecision(5)) + label;
}

export const formatBound = (slo: Slo): string =>
  `${slo.side === 1 ? 'at most' : 'at least'} ${formatReading(slo.bound, slo)}`;
