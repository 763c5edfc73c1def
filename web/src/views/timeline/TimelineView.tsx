import type { Span, Timeline } from '../../api/types';
import { axisSpan, formatDuration, formatSpan, overlap, pointAt, pointSpan, snap } from '../../lib/time';
import { formatScore } from '../../lib/units';
import { timeScale } from '../../lib/warp';
import { selectRange } from '../../state/actions';
import { narrowed, timeline, zoomed } from '../../state/data';
import { select } from '../../state/location';
import { metricLabel } from '../../state/metrics';
import { metricBackground } from '../../state/inks';
import { reportWidth } from '../../state/widths';
import { Brush } from '../../ui/Brush';
import { Canvas } from '../../ui/Canvas';
import { IconButton, Segmented } from '../../ui/controls';
import { Cursor } from '../../ui/Cursor';
import { Gauge, Measured } from '../../ui/Measured';
import { Panel } from '../../ui/Panel';
import type { Tip } from '../../ui/Tooltip';
import { drawTimeline } from './draw';

const GUTTER = 38;
const HELP = [
  'The score of all incidents over time, with a colour for each metric. Bars show the total; areas overlap, to compare metrics. Dots mark each metric’s five highest points.',
  'Drag across a stretch, or click a bar, to narrow every view to that time. In the legend below, a name highlights its metric and the box hides it.',
];

function tipAt(data: Timeline, time: number): Tip {
  const point = pointAt(data, time);
  const rows = data.metrics
    .map(({ metric, scores, top }) => ({ metric, score: scores[point] ?? 0, strong: top.includes(point) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, 10)
    .map(({ metric, score, strong }) => ({
      label: metricLabel(metric),
      value: formatScore(score),
      colour: metricBackground(metric),
      strong,
    }));
  return { title: formatSpan(pointSpan(data, point)), rows, note: rows.length ? undefined : 'No incidents' };
}

function Plot({ data }: { data: Timeline }) {
  const whole = axisSpan(data);
  const onBrush = (span: Span | null) => selectRange(span && snap(span, data));
  const onPick = (time: number) => selectRange(pointSpan(data, pointAt(data, time)));
  return (
    <Measured class="timeline-plot">
      {({ width, height }) => {
        const scale = timeScale(whole, width - GUTTER);
        return (
          <>
            <Canvas
              {...{ width, height }}
              gutter={GUTTER}
              label="Summed score of each metric over time"
              draw={(pen) => drawTimeline(pen, data, scale, height)}
            />
            <Cursor
              label="Scores over time"
              axis={data}
              scale={scale}
              gutter={GUTTER}
              tip={(time) => tipAt(data, time)}
            >
              <Selected grain={data.width} {...{ scale, whole, onBrush, onPick }} />
            </Cursor>
          </>
        );
      }}
    </Measured>
  );
}

// Apart from the plot, so that a brush does not redraw it.
function Selected({ whole, ...brush }: { whole: Span } & Omit<Parameters<typeof Brush>[0], 'label' | 'span'>) {
  return <Brush label="Time range" span={narrowed.value && overlap(narrowed.value, whole)} {...brush} />;
}

function Tools() {
  return (
    <>
      {narrowed.value && (
        <IconButton icon="zoom" label="Zoom to the selection" onClick={() => select({ zoom: narrowed.value })} />
      )}
      {zoomed.value && <IconButton icon="fit" label="Show the whole timeline" onClick={() => select({ zoom: null })} />}
      <Segmented field="chart" label="Chart" options={{ bars: 'Bars', areas: 'Areas' }} />
    </>
  );
}

export function TimelineView() {
  const data = timeline.data.value;
  return (
    <Panel
      id="timeline"
      title="Timeline"
      subtitle={data && `Score per ${formatDuration(data.width)}`}
      help={HELP}
      source={timeline}
      tools={<Tools />}
    >
      <Gauge class="timeline-width" onWidth={(width) => reportWidth('timeline', width - GUTTER)} />
      {data && <Plot data={data} />}
    </Panel>
  );
}
