import { scaleLinear } from 'd3-scale';
import type { Evidence, Metric } from '../../api/types';
import { axisSpan, formatSpan, pointAt, pointSpan } from '../../lib/time';
import { edges, timeScale } from '../../lib/warp';
import { AXIS_HEIGHT, drawIncidentSpan, drawTimeAxis, drawValueAxis } from '../../marks/axes';
import { clipped, type Pen, type Scale } from '../../marks/paths';
import { Canvas } from '../../ui/Canvas';
import { Cursor } from '../../ui/Cursor';
import { Measured } from '../../ui/Measured';
import type { Tip } from '../../ui/Tooltip';

export const GUTTER = 62;

interface Props {
  label: string;
  evidence: Evidence;
  metric: Metric;
  domain: [number, number];
  timeAxis: boolean;
  draw: (pen: Pen, xs: number[], y: Scale) => void;
  rows: (point: number) => Tip['rows'];
}

/** The axes, incident span and cursor that the charts of the evidence share. */
export function Chart({ label, evidence, metric, domain, timeAxis, draw, rows }: Props) {
  const { start, end } = evidence.incident;
  const tip = (time: number) => {
    const point = pointAt(evidence, time);
    return { title: formatSpan(pointSpan(evidence, point)), rows: rows(point) };
  };
  return (
    <Measured class={timeAxis ? 'chart with-axis' : 'chart'}>
      {({ width, height }) => {
        const [wide, floor] = [width - GUTTER, height - (timeAxis ? AXIS_HEIGHT : 0)];
        const scale = timeScale(axisSpan(evidence), wide);
        const y = scaleLinear(domain, [floor - 6, 8]);
        const drawAll = (pen: Pen) => {
          drawValueAxis(pen, y, wide, metric);
          if (timeAxis) drawTimeAxis(pen, scale, floor);
          drawIncidentSpan(pen, scale, { from: start, to: end }, floor);
          clipped(pen, 0, 0, wide, floor, () => draw(pen, edges(evidence, scale), y));
        };
        return (
          <>
            <Canvas {...{ width, height, label }} gutter={GUTTER} draw={drawAll} />
            <Cursor label={`Values: ${label}`} axis={evidence} scale={scale} gutter={GUTTER} tip={tip} />
          </>
        );
      }}
    </Measured>
  );
}
