import { least } from 'd3-array';
import type { Calendar } from '../api/types';
import { clamp } from './numbers';
import { DAY } from './time';

const ROUND_ROWS = [60, 600, 3600, 3 * 3600, 6 * 3600, DAY, 7 * DAY];

export const longestRow = ({ count, period }: Calendar): number => Math.max(2, period ?? 0, Math.ceil(count / 2));

/** The detected period; failing that, the round duration that best fills a wide box. */
export function startingRow(calendar: Calendar): number {
  const { period, width, count } = calendar;
  const lengths = ROUND_ROWS.map((seconds) => seconds / width).filter(
    (length) => Number.isInteger(length) && length > 1,
  );
  const fallback =
    least(lengths, (length) => Math.abs(Math.log(length ** 2 / (2 * count)))) ?? Math.round(Math.sqrt(2 * count));
  return clamp(period ?? fallback, 2, longestRow(calendar));
}
