import type { Calendar } from '../api/types';
import { clamp } from './numbers';
import { DAY } from './time';

export const longestRow = ({ count, period }: Calendar): number => Math.max(2, period ?? 0, Math.ceil(count / 2));

/** The detected period; failing that a day, or a week of days, if it repeats; otherwise whatever fills the box. */
export function startingRow(calendar: Calendar): number {
  const { period, width, count } = calendar;
  const natural = width >= DAY ? 7 : Math.round(DAY / width);
  const fallback = natural > 3 && count >= 3 * natural ? natural : Math.round(Math.sqrt(2 * count));
  return clamp(period ?? fallback, 2, longestRow(calendar));
}
