import type { Series, Span } from '../../api/types';
import { snap } from '../../lib/time';
import type { TimeScale } from '../../lib/warp';
import { step } from '../../state/data';
import { Brush } from '../../ui/Brush';
import { Canvas } from '../../ui/Canvas';
import { Cursor } from '../../ui/Cursor';
import { drawRow, rowHeight } from './draw';
import { Labels } from './Labels';
import { readout } from './readout';
import { openWarpMenu } from './WarpControls';
import { brushed, giveShare } from './warping';

/** Room for the metrics' names. */
export const GUTTER = 192;

interface Props {
  series: Series;
  scale: TimeScale;
  width: number;
}

// Apart from the row, so that a brush does not redraw it.
function SpanBrush({ scale }: { scale: TimeScale }) {
  const onBrush = (span: Span | null) => (brushed.value = span && snap(span, { start: 0, width: step.value }));
  return (
    <Brush
      label="Span to reshape"
      scale={scale}
      span={brushed.value}
      grain={step.value}
      onBrush={onBrush}
      onResize={giveShare}
    />
  );
}

export function PerformanceRow({ series, scale, width }: Props) {
  return (
    <div class="performance" onContextMenu={openWarpMenu}>
      <Canvas
        width={width}
        height={rowHeight(series)}
        gutter={GUTTER}
        label={`Scores and metrics of ${series.node} over time`}
        draw={(pen) => drawRow(pen, series, scale)}
      />
      <Labels series={series} width={GUTTER} />
      <Cursor
        label={`Values of ${series.node}`}
        axis={series}
        scale={scale}
        gutter={GUTTER}
        tip={(time) => readout(series, scale, time)}
      >
        <SpanBrush scale={scale} />
      </Cursor>
    </div>
  );
}
