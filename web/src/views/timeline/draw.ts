import { scaleLinear } from 'd3-scale';
import type { Timeline } from '../../api/types';
import { ceiling } from '../../lib/numbers';
import { formatScore, UNITLESS } from '../../lib/units';
import { edges, type TimeScale } from '../../lib/warp';
import { AXIS_HEIGHT, drawText, drawTimeAxis, drawValueAxis } from '../../marks/axes';
import {
  clipped,
  drawBand,
  drawBars,
  drawDot,
  drawLine,
  filled,
  middle,
  type Pen,
  type Scale,
} from '../../marks/paths';
import { drawStack, stackScores, type Scored } from '../../marks/stacked';
import { emphasis, metricColour, metricInk } from '../../state/inks';
import { selected } from '../../state/location';
import { palette } from '../../state/theme';

const TOP = 8;
const DOT_PITCH = 5;
const MOST_DOTS = 5;

/** For each point, the metrics that have one of their five highest scores there. */
function peaksByPoint({ metrics, count }: Timeline): Scored[][] {
  const lit = metrics.filter(({ metric }) => emphasis(metric) === 1);
  return Array.from({ length: count }, (_, i) => lit.filter(({ top, scores }) => scores[i] && top.includes(i)));
}

function drawAreas(pen: Pen, xs: number[], layers: Scored[], y: Scale): void {
  for (const { metric, scores } of [...layers].reverse()) {
    const ink = metricInk(metric);
    drawBand(pen, xs, [], scores, y, { colour: ink.colour, opacity: 0.22 * emphasis(metric) });
    drawLine(pen, xs, scores, y, { ...ink, width: 1.25 });
  }
}

/** Shows that a point runs off the scale, and how high it goes. */
function drawBreak(pen: Pen, left: number, right: number, score: number, width: number): void {
  filled(pen, { colour: palette.value.panel }, () => {
    for (const top of [TOP + 14, TOP + 19]) pen.rect(left - 3, top, right - left + 6, 2);
  });
  const fits = right < width - 50;
  drawText(pen, `↑ ${formatScore(score)}`, fits ? right + 4 : left - 4, TOP + 8, fits ? 'left' : 'right');
}

export function drawTimeline(pen: Pen, data: Timeline, scale: TimeScale, height: number): void {
  const stacked = selected.chart.value === 'bars';
  const { layers, totals } = stackScores(data.metrics, data.count);
  const xs = edges(data, scale);
  const [width, floor] = [xs.at(-1) ?? 0, height - AXIS_HEIGHT];
  const heights = stacked ? totals : totals.map((_, i) => Math.max(0, ...layers.map(({ scores }) => scores[i] ?? 0)));
  const peaks = peaksByPoint(data).map((metrics) => (stacked ? metrics.slice(0, MOST_DOTS) : metrics));

  // Over bars, the dots pile up and need room.
  const limit = ceiling(heights);
  const room = floor - TOP - (stacked ? DOT_PITCH * MOST_DOTS : 0);
  const y = scaleLinear([0, (limit * (floor - TOP)) / room], [floor, TOP]);
  drawValueAxis(pen, y, width, UNITLESS);
  drawTimeAxis(pen, scale, floor);
  clipped(pen, 0, TOP, width, floor - TOP, () =>
    stacked ? drawStack(pen, xs, layers, y, drawBars) : drawAreas(pen, xs, layers, y),
  );

  heights.forEach((score, i) => {
    if (score > limit) drawBreak(pen, xs[i] ?? 0, xs[i + 1] ?? 0, score, width);
    peaks[i]?.forEach(({ metric, scores }, nth) => {
      const top = stacked ? y(score) - DOT_PITCH * (nth + 1) : y(scores[i] ?? 0);
      drawDot(pen, middle(xs, i), Math.max(top, TOP - 4), stacked ? 2.5 : 3, metricColour(metric), palette.value.panel);
    });
  });
}
