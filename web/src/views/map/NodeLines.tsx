import { nodeName } from '../../lib/names';
import { axisSpan } from '../../lib/time';
import { edges, timeScale } from '../../lib/warp';
import { AXIS_HEIGHT, drawTimeAxis } from '../../marks/axes';
import { drawLines } from '../../marks/lines';
import type { Pen } from '../../marks/paths';
import { mapLines } from '../../state/data';
import { Canvas } from '../../ui/Canvas';
import { Cursor } from '../../ui/Cursor';
import { Measured } from '../../ui/Measured';
import { readout } from '../nodes/readout';

export const GUTTER = 24;

/** The metrics of the node chosen on the map. */
export function NodeLines() {
  const series = mapLines.data.value;
  const error = mapLines.error.value;
  if (!series || error) return <p class="node-lines empty">{error ?? 'Click a node to see its metrics.'}</p>;
  return (
    <figure class="node-lines">
      <figcaption class="clip">{nodeName(series.node)}: each metric scaled to its own range</figcaption>
      <Measured class="chart">
        {({ width, height }) => {
          const scale = timeScale(axisSpan(series), width - GUTTER);
          const draw = (pen: Pen) => {
            drawLines(pen, edges(series, scale), series, 0, height - AXIS_HEIGHT);
            drawTimeAxis(pen, scale, height - AXIS_HEIGHT);
          };
          return (
            <>
              <Canvas {...{ width, height, draw }} gutter={GUTTER} label={`Metrics of ${series.node}`} />
              <Cursor
                label={`Values of ${series.node}`}
                axis={series}
                scale={scale}
                gutter={GUTTER}
                tip={(time) => readout(series, scale, time)}
              />
            </>
          );
        }}
      </Measured>
    </figure>
  );
}
