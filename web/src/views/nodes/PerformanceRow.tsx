import type { Series, Span } from '../../api/types';
import { snap } from '../../lib/time';
import type { TimeScale } from '../../lib/warp';
import { step } from '../../state/data';
import { select, selected } from '../../state/location';
import { metricLabel } from '../../state/metrics';
import { metricColour } from '../../state/theme';
import { Brush } from '../../ui/Brush';
import { Canvas } from '../../ui/Canvas';
import { Swatch } from '../../ui/controls';
import { Cursor } from '../../ui/Cursor';
import { drawRow, rowHeight, SCORES_HEIGHT, stripHeight } from './draw';
import { readout } from './readout';
import { openWarpMenu } from './WarpControls';
import { brushed, giveShare } from './warping';

/** Room for the metrics' names. */
export const GUTTER = 164;
const NAMED_LINES = 6;

interface Props {
  series: Series;
  scale: TimeScale;
  width: number;
}

function Labels({ series }: { series: Series }) {
  const mode = selected.mode.value;
  const named = mode === 'horizon' ? series.metrics : mode === 'lines' ? series.metrics.slice(0, NAMED_LINES) : [];
  const height = mode === 'horizon' ? stripHeight(series) : 22;
  const left = series.metric_count - named.length;
  return (
    <div class="labels" style={{ width: GUTTER - (mode === 'horizon' ? 8 : 26) }}>
      <span class="line faint" style={{ height: SCORES_HEIGHT }}>
        Scores
        {named.length > 0 && left > 0 && mode === 'horizon' && (
          <span>
            · top {named.length} of {series.metric_count}
          </span>
        )}
      </span>
      {named.map(({ metric }) => {
        const lit = selected.metric.value === metric;
        return (
          <button
            class="line"
            style={{ height }}
            title={metric}
            aria-pressed={lit}
            onClick={() => select({ metric: lit ? null : metric })}
          >
            <Swatch colour={metricColour(metric)} />
            <span class="clip">{metricLabel(metric)}</span>
          </button>
        );
      })}
      {mode === 'pca' && (
        <p>
          First component
          <br />
          <span class="faint">{Math.round(100 * series.pca.explained)}% of the variance</span>
        </p>
      )}
    </div>
  );
}

// Apart from the row, so that a brush does not redraw it.
function SpanBrush({ scale }: { scale: TimeScale }) {
  const onBrush = (span: Span | null) => (brushed.value = span && snap(span, { start: 0, width: step.value }));
  return <Brush label="Span to reshape" scale={scale} span={brushed.value} onBrush={onBrush} onResize={giveShare} />;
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
      <Labels series={series} />
      <Cursor scale={scale} gutter={GUTTER} tip={(time) => readout(series, scale, time)}>
        <SpanBrush scale={scale} />
      </Cursor>
    </div>
  );
}
