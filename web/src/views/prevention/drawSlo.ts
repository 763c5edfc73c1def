import { scaleLinear } from 'd3-scale';
import type { Entry, Journal, Slo } from '../../api/journal';
import { spanOf } from '../../lib/entries';
import { clamp, present } from '../../lib/numbers';
import { domainOf, formatReading, type Track } from '../../lib/readings';
import type { TimeScale } from '../../lib/warp';
import { drawText, drawValueAxis } from '../../marks/axes';
import { drawGaps } from '../../marks/gaps';
import { clipped, drawBand, drawLine, eachRun, filled, middle, type Pen, type Scale } from '../../marks/paths';
import { palette } from '../../state/theme';

const MARGIN = 8;
const LABEL_ROOM = 64;

export interface SloPlot {
  slo: Slo;
  track: Track;
  journal: Journal;
  scale: TimeScale;
  width: number;
  height: number;
  chosen?: Entry;
}

function drawSpans(pen: Pen, { slo, journal, scale, height, chosen }: SloPlot): void {
  const { critical, accent, ring } = palette.value;
  for (const [kind, colour, opacity] of [
    ['prediction', accent, 0.12],
    ['violation', critical, 0.16],
  ] as const) {
    filled(pen, { colour, opacity }, () => {
      for (const entry of journal.entries.filter((entry) => entry.kind === kind && entry.slo === slo.name)) {
        const { from, to } = spanOf(entry, journal.extent.to);
        pen.rect(scale.x(from), 0, Math.max(2, scale.x(to) - scale.x(from)), height);
      }
    });
  }
  if (chosen && journal.span.from <= chosen.time && chosen.time < journal.span.to) {
    filled(pen, { colour: ring }, () => pen.rect(Math.round(scale.x(chosen.time)) - 1, 0, 2, height));
  }
}

/** Gives the values of the worst readings that the scale cuts off, as far as there is room. */
function labelCutPeaks(pen: Pen, { slo, track, width }: SloPlot, xs: number[], y: Scale, edge: number): void {
  const taken: number[] = [];
  const peaks: { value: number; left: number; right: number }[] = [];
  const cut = track.values.map((value) => (value !== null && slo.side * (value - edge) > 0 ? slo.side * value : null));
  eachRun(cut, (first, last) => {
    const value = slo.side * Math.max(...present(cut.slice(first, last + 1)));
    peaks.push({ value, left: middle(xs, first), right: middle(xs, last) });
  });
  for (const { value, left, right } of peaks.sort((a, b) => slo.side * (b.value - a.value))) {
    const fits = right + LABEL_ROOM < width;
    const x = fits ? right + 10 : left - 10;
    if (taken.some((other) => Math.abs(other - x) < 2 * LABEL_ROOM)) continue;
    taken.push(x);
    const text = `${slo.side === 1 ? '↑' : '↓'} ${formatReading(value, slo)}`;
    drawText(pen, text, x, y(edge), fits ? 'left' : 'right', palette.value.critical);
  }
}

export function drawSlo(pen: Pen, plot: SloPlot): void {
  const { slo, track, scale, width, height } = plot;
  const { critical, hues } = palette.value;
  const [low, high] = domainOf(slo, track.values);
  const y = scaleLinear([low, high], [height - MARGIN, MARGIN]);
  const xs = track.times.map(scale.x);
  const values = track.values.map((value) => (value === null ? null : clamp(value, low, high)));
  const [colour = '', limit] = [hues[0], Math.round(y(slo.bound)) + 0.5];
  const [top, depth] = slo.side === 1 ? [0, limit] : [limit, height - limit];

  drawValueAxis(pen, y, width, slo);
  drawGaps(pen, xs, [{ mean: values }], 0, height);
  drawSpans(pen, plot);
  if (slo.side === 1)
    drawBand(
      pen,
      xs,
      values.map(() => low),
      values,
      y,
      { colour, opacity: 0.08 },
    );
  drawLine(pen, xs, values, y, { colour, width: 1.5 });
  clipped(pen, 0, top, width, depth, () => drawLine(pen, xs, values, y, { colour: critical, width: 2 }));
  drawLine(pen, [0, width], [slo.bound], () => limit, { colour: critical, dash: [5, 4] });
  labelCutPeaks(pen, plot, xs, y, slo.side === 1 ? high : low);
}
