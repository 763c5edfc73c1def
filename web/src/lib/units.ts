import type { Metric, Unit } from '../api/types';

export type Scaled = Pick<Metric, 'ladder'>;

/** For scores and other numbers that are no metric's. */
export const UNITLESS: Scaled = {
  ladder: ['', 'k', 'M', 'G', 'T'].map((label, i) => ({ label, factor: 1000 ** i })),
};

function digits(value: number): string {
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-4 || size >= 1e6)) return value.toExponential(1).replaceAll('-', '−');
  return String(size >= 100 ? Math.round(value) : Number(value.toPrecision(3))).replace('-', '−');
}

/** The rung that suits values of about this size, and the source's own for 0. */
export function displayUnit(size: number, { ladder }: Scaled): Unit {
  const reached = ladder.filter(({ factor }, i) => i === 0 || factor <= (Math.abs(size) || 1));
  return reached.at(-1) ?? { label: '', factor: 1 };
}

export function formatValue(value: number | null | undefined, metric = UNITLESS): string {
  if (value == null) return 'no data';
  // No prefix is large enough for these.
  const { label, factor } = displayUnit(Math.abs(value) < 1e18 ? value : 1, metric);
  return digits(value / factor) + label;
}

export const formatScore = (score: number): string => (score < 10 ? score.toFixed(1) : formatValue(Math.round(score)));

// toLocaleString would load the locale's data, which holds up the first screen.
export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

export const plural = (count: number, noun: string): string => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
