import type { Series, Trace, Values } from '../api/types';
import { extremes } from '../lib/horizon';
import { linear, normalise } from '../lib/numbers';
import { emphasis, metricInk } from '../state/inks';
import { selected } from '../state/location';
import { palette } from '../state/theme';
import { drawRule, drawText } from './axes';
import { drawLine, type Pen, type Scale } from './paths';

/** Whoever chose hours or days asked for their means; otherwise spikes must survive the thinning. */
export function plotted(trace: Trace): Values {
  return ['hour', 'day'].includes(selected.granularity.value) ? trace.mean : extremes(trace);
}

function drawUnitGrid(pen: Pen, xs: number[], top: number, height: number): Scale {
  const y = linear([-1, 1], [top + height - 6, top + 6]);
  for (const level of [-1, 0, 1]) {
    drawRule(pen, 0, y(level), xs.at(-1) ?? 0, 1);
    drawText(pen, String(level).replace('-', '−'), -6, y(level), 'right');
  }
  return y;
}

/** As many lines as can be followed by eye, and named beside a row. */
export const LEADING_LINES = 6;

/** Every metric scaled to [-1, 1]. The highlighted and most anomalous lie on top, and the rest fade as they multiply. */
export function drawLines(pen: Pen, xs: number[], { metrics }: Series, top: number, height: number): void {
  const y = drawUnitGrid(pen, xs, top, height);
  const isLit = ({ metric }: Trace) => Number(metric === selected.metric.value);
  const ordered = [...metrics].sort((a, b) => isLit(b) - isLit(a));
  const fade = Math.min(0.6, 5 / metrics.length);
  for (const [rank, trace] of [...ordered.entries()].reverse()) {
    const opacity = emphasis(trace.metric) * (rank < LEADING_LINES ? 1 : fade);
    drawLine(pen, xs, normalise(plotted(trace)), y, { ...metricInk(trace.metric), opacity });
  }
}

export function drawComponent(pen: Pen, xs: number[], series: Series, top: number, height: number): void {
  const y = drawUnitGrid(pen, xs, top, height);
  drawLine(pen, xs, normalise(series.pca.values), y, { colour: palette.value.accent, width: 1.25 });
}
