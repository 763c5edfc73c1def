import { scaleLinear } from 'd3-scale';
import type { Timeline } from '../../api/types';
import { bounds } from '../../lib/numbers';
import { UNITLESS } from '../../lib/units';
import { edges, type TimeScale } from '../../lib/warp';
import { AXIS_HEIGHT, drawTimeAxis, drawValueAxis } from '../../marks/axes';
import { drawBand, drawBars, drawDot, drawLine, type Pen } from '../../marks/paths';
import { drawStack, stackScores } from '../../marks/stacked';
import { selected } from '../../state/location';
import { emphasis, metricColour, palette } from '../../state/theme';

export function drawTimeline(pen: Pen, data: Timeline, scale: TimeScale, height: number): void {
  const stacked = selected.chart.value === 'bars';
  const { layers, totals } = stackScores(data.metrics, data.count);
  const xs = edges(data, scale);
  const [, highest] = bounds([0], ...(stacked ? [totals] : layers.map(({ scores }) => scores)));
  const y = scaleLinear([0, highest], [height - AXIS_HEIGHT, 10]);
  drawValueAxis(pen, y, xs.at(-1) ?? 0, UNITLESS);
  drawTimeAxis(pen, scale, height - AXIS_HEIGHT);

  const backToFront = [...layers].reverse();
  if (stacked) drawStack(pen, xs, layers, y, drawBars);
  for (const { metric, scores } of stacked ? [] : backToFront) {
    const [colour, opacity] = [metricColour(metric), emphasis(metric)];
    drawBand(pen, xs, [], scores, y, { colour, opacity: 0.22 * opacity });
    drawLine(pen, xs, scores, y, { colour, opacity, width: 1.25 });
  }

  for (const { metric, top, scores, high } of backToFront.filter(({ metric }) => emphasis(metric) === 1)) {
    for (const i of top.filter((point) => scores[point])) {
      const x = ((xs[i] ?? 0) + (xs[i + 1] ?? 0)) / 2;
      drawDot(pen, x, y((stacked ? high : scores)[i] ?? 0), 3, metricColour(metric), palette.value.panel);
    }
  }
}
