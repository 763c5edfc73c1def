import type { Series, Trace, Values } from '../api/types';
import { extremes } from '../lib/horizon';
import { linear, normalise } from '../lib/numbers';
import { selected } from '../state/location';
import { emphasis, metricColour, palette } from '../state/theme';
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

/** Every metric scaled to [-1, 1], the most anomalous on top. */
export function drawLines(pen: Pen, xs: number[], series: Series, top: number, height: number): void {
  const y = drawUnitGrid(pen, xs, top, height);
  for (const trace of [...series.metrics].reverse()) {
    const ink = { colour: metricColour(trace.metric), opacity: emphasis(trace.metric) };
    drawLine(pen, xs, normalise(plotted(trace)), y, ink);
  }
}

export function drawComponent(pen: Pen, xs: number[], series: Series, top: number, height: number): void {
  const y = drawUnitGrid(pen, xs, top, height);
  drawLine(pen, xs, normalise(series.pca.values), y, { colour: palette.value.accent, width: 1.25 });
}
