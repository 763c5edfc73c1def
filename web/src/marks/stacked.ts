import type { Values } from '../api/types';
import { stack } from '../lib/numbers';
import { metricInk } from '../state/inks';
import { selected } from '../state/location';
import type { drawBand, Pen, Scale } from './paths';

export interface Scored {
  metric: string;
  scores: Values;
}

/** The metrics from the floor up, with the highlighted one lowest, where its shape can be read. */
export function stackScores<T extends Scored>(metrics: T[], count: number) {
  const isLit = (layer: T) => Number(layer.metric === selected.metric.value);
  const ordered = [...metrics].sort((a, b) => isLit(b) - isLit(a));
  const levels = stack(
    ordered.map(({ scores }) => scores),
    count,
  );
  return {
    layers: ordered.map((layer, i) => ({ ...layer, low: levels[i] ?? [], high: levels[i + 1] ?? [] })),
    totals: levels.at(-1) ?? [],
  };
}

export function drawStack(
  pen: Pen,
  xs: number[],
  layers: (Scored & { low: Values; high: Values })[],
  y: Scale,
  shape: typeof drawBand,
): void {
  for (const { metric, low, high } of layers) {
    shape(pen, xs, low, high, y, metricInk(metric));
  }
}
