// Times are seconds since 1970, and are shown in the viewer's zone.
import { scaleTime } from 'd3-scale';
import type { Axis, Span } from '../api/types';

export const DAY = 86400;
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

const date = (time: number) => new Date(time * 1000);
const two = (part: number) => String(part).padStart(2, '0');

export const formatDay = (time: number): string => `${date(time).getDate()} ${MONTHS[date(time).getMonth()]}`;

export function formatClock(time: number, seconds = false): string {
  const at = date(time);
  return `${two(at.getHours())}:${two(at.getMinutes())}${seconds ? `:${two(at.getSeconds())}` : ''}`;
}

export const formatMoment = (time: number): string => `${formatDay(time)}, ${formatClock(time)}`;

export function formatSpan({ from, to }: Span): string {
  if (to - from < 120) return `${formatDay(from)}, ${formatClock(from, true)} – ${formatClock(to, true)}`;
  const oneDay = to - from < DAY && formatDay(from) === formatDay(to);
  return `${formatMoment(from)} – ${oneDay ? formatClock(to) : formatMoment(to)}`;
}

export function formatDates({ from, to }: Span): string {
  const [first, last] = [date(from).getFullYear(), date(to - 1).getFullYear()];
  return `${formatDay(from)}${first === last ? '' : ` ${first}`} – ${formatDay(to - 1)} ${last}`;
}

export function formatDuration(seconds: number): string {
  const amount = (size: number) => Number((seconds / size).toFixed(seconds < 10 * size ? 1 : 0));
  if (seconds < 60) return `${Math.round(seconds)} s`;
  if (seconds < 3600) return `${amount(60)} min`;
  return seconds < 2 * DAY ? `${amount(3600)} h` : `${amount(DAY)} d`;
}

export const zoneName = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** About `count` round times in the span. Midnights are named by their day. */
export function timeTicks({ from, to }: Span, count: number): { time: number; label: string }[] {
  const times = scaleTime([date(from), date(to)], [0, 1])
    .ticks(Math.min(count, to - from))
    .map((tick) => tick.getTime() / 1000);
  const seconds = times.some((time) => time % 60 !== 0);
  return times.map((time) => ({
    time,
    label: formatClock(time, true) === '00:00:00' ? formatDay(time) : formatClock(time, seconds),
  }));
}

/** Ticks about `gap` pixels apart. Hours are never closer, since thinning them out could drop every day's name. */
export function spacedTicks(span: Span, width: number, gap: number): ReturnType<typeof timeTicks> {
  const least = Math.min(DAY - 3600, (gap * (span.to - span.from)) / width);
  for (let count = width / gap; ; count *= 0.8) {
    const ticks = timeTicks(span, Math.max(1, count));
    if (count <= 1 || (ticks[1]?.time ?? Infinity) - (ticks[0]?.time ?? 0) >= least) return ticks;
  }
}

export function overlap(a: Span, b: Span): Span | null {
  const span = { from: Math.max(a.from, b.from), to: Math.min(a.to, b.to) };
  return span.from < span.to ? span : null;
}

/** The span with enough before and after it to show what is usual. */
export function surroundings({ from, to }: Span, step: number, limits: Span): Span {
  const margin = Math.max(to - from, 144 * step);
  return overlap({ from: from - 2.5 * margin, to: to + margin }, limits) ?? limits;
}

/** Rounds both ends to whole cells, and keeps at least one. */
export function snap({ from, to }: Span, { start, width }: Pick<Axis, 'start' | 'width'>): Span {
  const round = (time: number) => start + Math.round((time - start) / width) * width;
  return { from: round(from), to: Math.max(round(to), round(from) + width) };
}

export const axisSpan = ({ start, width, count }: Axis): Span => ({ from: start, to: start + width * count });

export const pointSpan = ({ start, width }: Axis, index: number): Span => ({
  from: start + index * width,
  to: start + (index + 1) * width,
});

export const pointAt = ({ start, width, count }: Axis, time: number): number =>
  Math.max(0, Math.min(count - 1, Math.floor((time - start) / width)));
