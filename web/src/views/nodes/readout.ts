import { greatest } from 'd3-array';
import type { Series, Span } from '../../api/types';
import { summarise } from '../../lib/horizon';
import { formatSpan, pointAt, pointSpan } from '../../lib/time';
import { formatValue } from '../../lib/units';
import type { TimeScale } from '../../lib/warp';
import { plotted } from '../../marks/lines';
import { metricLabel } from '../../state/metrics';
import { metricBackground } from '../../state/inks';
import type { Tip } from '../../ui/Tooltip';

const MOST_ROWS = 14;
const PATTERN_NAMES: Record<string, string> = { s: 'spike', t: 'trend', p: 'periodic' };

export const pointsOf = (series: Series, { from, to }: Span): [number, number] => [
  pointAt(series, from),
  pointAt(series, to - 1),
];

function magnetReadout(series: Series, span: Span): Tip {
  const rows = series.metrics.slice(0, MOST_ROWS).map((trace) => {
    const summary = summarise(trace, ...pointsOf(series, span));
    const values = summary ? [summary.min, summary.mean, summary.max] : [null];
    return {
      label: metricLabel(trace.metric),
      value: values.map((value) => formatValue(value, trace)).join(' · '),
      colour: metricBackground(trace.metric),
    };
  });
  return { title: formatSpan(span), rows, note: 'Minimum · mean · maximum' };
}

/** A node's real values at a time, and the pattern that scores highest then. */
export function readout(series: Series, scale: TimeScale, time: number): Tip {
  const magnet = scale.pieces.find(({ from, to, weight }) => weight === 0 && from <= time && time < to);
  if (magnet) return magnetReadout(series, magnet);
  const i = pointAt(series, time);
  const leader = greatest(series.metrics, ({ scores }) => scores[i] ?? -1);
  const pattern = PATTERN_NAMES[leader?.patterns[i] ?? ''];
  return {
    title: formatSpan(pointSpan(series, i)),
    rows: series.metrics.slice(0, MOST_ROWS).map((trace) => ({
      label: metricLabel(trace.metric),
      value: formatValue(plotted(trace)[i], trace),
      colour: metricBackground(trace.metric),
      strong: trace === leader,
    })),
    note:
      pattern &&
      `Dominant pattern: ${pattern} in ${metricLabel(leader?.metric ?? '')}, cell score ${leader?.scores[i]?.toFixed(2)}`,
  };
}
