import type { Series } from '../../api/types';
import { horizonScale, summarise } from '../../lib/horizon';
import { bounds, linear } from '../../lib/numbers';
import { overlap } from '../../lib/time';
import { edges, type TimeScale } from '../../lib/warp';
import { drawIncidentSpan, drawRule } from '../../marks/axes';
import { drawGaps } from '../../marks/gaps';
import { drawHorizon } from '../../marks/horizon';
import { drawComponent, drawLines, plotted } from '../../marks/lines';
import { drawMagnet } from '../../marks/magnet';
import { drawBand, type Pen } from '../../marks/paths';
import { drawStack, stackScores } from '../../marks/stacked';
import { evidence } from '../../state/data';
import { selected } from '../../state/location';
import { pointsOf } from './readout';

export const SCORES_HEIGHT = 40;
const BODY_HEIGHT = 132;

export const stripHeight = ({ metrics }: Series): number =>
  Math.max(18, Math.floor(BODY_HEIGHT / (metrics.length || 1)));

export function rowHeight(series: Series): number {
  const strips = selected.mode.value === 'horizon' ? series.metrics.length * stripHeight(series) : 0;
  return SCORES_HEIGHT + Math.max(BODY_HEIGHT, strips);
}

export function drawRow(pen: Pen, series: Series, scale: TimeScale): void {
  const mode = selected.mode.value;
  const xs = edges(series, scale);
  const height = rowHeight(series);
  const magnets = scale.pieces.filter(({ weight }) => weight === 0);

  const { layers, totals } = stackScores(series.metrics, series.count);
  const y = linear(bounds([0, 1], totals), [SCORES_HEIGHT - 4, 3]);
  drawStack(pen, xs, layers, y, drawBand);

  const pitch = stripHeight(series);
  const strips = (mode === 'horizon' ? series.metrics : []).map((trace, i) => {
    const values = plotted(trace);
    const level = horizonScale(values, trace.cluster_mean);
    const top = SCORES_HEIGHT + i * pitch;
    drawRule(pen, 0, top + pitch - 2, xs.at(-1) ?? 0, 1);
    drawHorizon(
      pen,
      xs,
      values.map((value) => (value === null ? null : level(value))),
      top,
      pitch - 2,
    );
    return { trace, level, top };
  });
  drawGaps(pen, xs, series.metrics, SCORES_HEIGHT, height - SCORES_HEIGHT - 2);
  if (mode === 'lines') drawLines(pen, xs, series, SCORES_HEIGHT, BODY_HEIGHT);
  if (mode === 'pca') drawComponent(pen, xs, series, SCORES_HEIGHT, BODY_HEIGHT);

  for (const piece of magnets) {
    pen.clearRect(piece.left, 0, piece.right - piece.left, height);
    for (const { trace, level, top } of strips) {
      const summary = summarise(trace, ...pointsOf(series, piece));
      if (summary) drawMagnet(pen, piece, summary, level, top, pitch - 2);
    }
  }
  for (const { left } of scale.pieces.slice(1)) drawRule(pen, left, 0, 1, height);

  const incident = evidence.data.value?.incident;
  const span = incident?.node === series.node && { from: incident.start, to: incident.end };
  if (span && scale.pieces.some((piece) => overlap(piece, span))) drawIncidentSpan(pen, scale, span, SCORES_HEIGHT - 4);
}
