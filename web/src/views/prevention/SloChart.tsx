import type { ComponentChildren } from 'preact';
import type { Entry, Journal, Slo } from '../../api/journal';
import { breaks, formatBound, formatReading, trackOf, valueAt } from '../../lib/readings';
import { formatClock, formatDay } from '../../lib/time';
import { timeScale, type TimeScale } from '../../lib/warp';
import { AXIS_HEIGHT, drawTimeAxis } from '../../marks/axes';
import type { Pen } from '../../marks/paths';
import { Canvas } from '../../ui/Canvas';
import { Cursor } from '../../ui/Cursor';
import { Measured } from '../../ui/Measured';
import type { Tip } from '../../ui/Tooltip';
import { drawSlo } from './drawSlo';

export const formatInstant = (time: number): string => `${formatDay(time)}, ${formatClock(time, true)}`;

interface Props {
  slo: Slo;
  journal: Journal;
  gutter: number;
  timeAxis?: boolean;
  chosen?: Entry;
  /** What lies over the plot. */
  children?: (scale: TimeScale) => ComponentChildren;
}

/** An SLO's readings against its bound. */
export function SloChart({ slo, journal, gutter, timeAxis, chosen, children }: Props) {
  const { span, step } = journal;
  const track = trackOf(slo, journal);
  const axis = { start: span.from, width: step, count: Math.ceil((span.to - span.from) / step) };
  const tip = (time: number): Tip => {
    const value = valueAt(track, time);
    return {
      title: formatInstant(time),
      rows: [{ label: slo.name, value: formatReading(value, slo), strong: true }],
      note: `${breaks(slo, value) ? 'Violated: it' : 'It'} should be ${formatBound(slo)}.`,
    };
  };
  return (
    <Measured class="chart">
      {({ width, height }) => {
        const scale = timeScale(span, width - gutter);
        const floor = height - (timeAxis ? AXIS_HEIGHT : 0);
        const draw = (pen: Pen) => {
          drawSlo(pen, { slo, track, journal, scale, chosen, width: width - gutter, height: floor });
          if (timeAxis) drawTimeAxis(pen, scale, floor);
        };
        return (
          <>
            <Canvas {...{ width, height, gutter, draw }} label={`${slo.name}, which should be ${formatBound(slo)}`} />
            <Cursor label={`Values: ${slo.name}`} {...{ axis, scale, gutter, tip }}>
              {children?.(scale)}
            </Cursor>
          </>
        );
      }}
    </Measured>
  );
}
