import { group } from 'd3-array';
import { isRunning, type Entry, type Slo } from '../../api/journal';
import { sloOf } from '../../lib/entries';
import { formatBound } from '../../lib/readings';
import { plural } from '../../lib/units';
import { timeScale, type TimeScale } from '../../lib/warp';
import { AXIS_HEIGHT, drawTimeAxis } from '../../marks/axes';
import { select, selected } from '../../state/location';
import {
  journal,
  listed,
  panJournal,
  showSpan,
  surroundings,
  zoomJournal,
  type JournalView,
} from '../../state/prevention';
import { reportWidth } from '../../state/widths';
import { Brush } from '../../ui/Brush';
import { Canvas } from '../../ui/Canvas';
import { IconButton } from '../../ui/controls';
import { Gauge, Measured } from '../../ui/Measured';
import { Empty, Panel } from '../../ui/Panel';
import { useInSight } from '../../ui/useInSight';
import { Marks, stagger } from './Marks';
import { SloChart } from './SloChart';

/** Room for a target's name, and for the values left of a chart. */
const GUTTER = 96;
const NAMED_TARGETS = 6;
const HELP = [
  'Each SLO is drawn against its limit, the dashed line. Red spans are violations, and violet ones are times when one was foreseen. A spike that would flatten the rest is cut, and labelled with its value. Hatching means no readings.',
  'Below, each target with entries has a lane. The line after a prediction is its lead time: it ends where the violation came, or was due.',
  'Click a mark for its evidence, or a name for only that target. Drag across a stretch to zoom in.',
];

interface RowProps {
  data: JournalView;
  entries: Entry[];
  chosen?: Entry;
}

function Zoom({ scale }: { scale: TimeScale }) {
  return (
    <Brush label="Zoom" pointerOnly scale={scale} span={null} grain={1} onBrush={(span) => span && showSpan(span)} />
  );
}

function SloRow({ slo, data, entries, chosen }: RowProps & { slo: Slo }) {
  const isViolated =
    isRunning(data.state) && data.concerns.some((entry) => entry.kind === 'violation' && entry.slo === slo.name);
  return (
    <figure class="slo" ref={useInSight<HTMLElement>(!!chosen && sloOf(chosen, data) === slo)}>
      <figcaption class="line">
        <strong class="clip">{slo.name}</strong>
        <span class="amount">{formatBound(slo)}</span>
        {isViolated && <span class="badge critical">Violated now</span>}
      </figcaption>
      {entries.length > 0 && <Marks entries={entries} journal={data} />}
      <SloChart {...{ slo, chosen }} journal={data} gutter={GUTTER}>
        {(scale) => <Zoom scale={scale} />}
      </SloChart>
    </figure>
  );
}

function Lane({ target, data, entries, chosen }: RowProps & { target: string }) {
  const only = (...kinds: Entry['kind'][]) => entries.filter(({ kind }) => kinds.includes(kind));
  const rows = [only('prediction', 'diagnosis'), ...stagger(only('action', 'notice'), data.span)];
  const isOnly = selected.target.value === target;
  return (
    <li class="lane" ref={useInSight<HTMLLIElement>(chosen?.target === target)}>
      <button
        class="quiet clip"
        title={target}
        aria-pressed={isOnly}
        onClick={() => select({ target: isOnly ? null : target })}
      >
        {target}
      </button>
      <div>
        <Measured class="lane-brush">{({ width }) => <Zoom scale={timeScale(data.span, width)} />}</Measured>
        {rows.map((row) => row.length > 0 && <Marks entries={row} journal={data} />)}
      </div>
    </li>
  );
}

function Plot({ data }: { data: JournalView }) {
  const chosen = surroundings.data.value?.entry;
  const byTarget = group(listed.value, ({ target }) => target);
  const bySlo = group(byTarget.get(undefined) ?? [], ({ slo }) => slo);
  const only = selected.target.value;
  const known =
    only === null ? [...new Set([...data.targets, ...byTarget.keys()])].filter((name) => name !== undefined) : [only];
  const lanes = known.filter((target) => byTarget.has(target));
  const quiet = known.filter((target) => !byTarget.has(target));
  const troubled = data.slos.filter(({ name }) => data.entries.some(({ slo }) => slo === name));
  return (
    <>
      <div class="slos">
        {[...new Set([...troubled, ...data.slos])].map((slo) => (
          <SloRow key={slo.name} {...{ slo, data, chosen }} entries={bySlo.get(slo.name) ?? []} />
        ))}
        {!data.slos.length && (
          <Empty title="No SLO to show">
            {only === null ? 'They appear once the agent has run.' : 'None covers this target.'}
          </Empty>
        )}
      </div>
      <div class="time-axis">
        <Measured class="chart">
          {({ width }) => (
            <Canvas
              {...{ width, height: AXIS_HEIGHT, gutter: GUTTER, label: 'Time' }}
              draw={(pen) => drawTimeAxis(pen, timeScale(data.span, width - GUTTER), 0)}
            />
          )}
        </Measured>
      </div>
      <ul class="lanes">
        {lanes.map((target) => (
          <Lane key={target} {...{ target, data, chosen }} entries={byTarget.get(target) ?? []} />
        ))}
        {quiet.length > 0 && (
          <li class="faint clip rest">
            Nothing to show for {quiet.length > NAMED_TARGETS ? plural(quiet.length, 'target') : quiet.join(', ')}
          </li>
        )}
      </ul>
    </>
  );
}

function Tools() {
  const whole = !selected.during.value;
  return (
    <>
      <IconButton icon="left" label="Earlier" disabled={whole} onClick={() => panJournal(-1)} />
      <IconButton icon="right" label="Later" disabled={whole} onClick={() => panJournal(1)} />
      <IconButton icon="minus" label="Zoom out" disabled={whole} onClick={() => zoomJournal(2)} />
      <IconButton icon="plus" label="Zoom in" onClick={() => zoomJournal(1 / 2)} />
    </>
  );
}

export function PreventionTimeline() {
  const data = journal.data.value;
  const subtitle =
    data && `${plural(data.slos.length, 'SLO')} · ${selected.target.value ?? plural(data.targets.length, 'target')}`;
  return (
    <Panel id="course" title="Timeline" subtitle={subtitle} help={HELP} source={journal} tools={<Tools />}>
      <Gauge class="course-width" onWidth={(width) => reportWidth('slos', width - GUTTER)} />
      {data && <Plot data={data} />}
    </Panel>
  );
}
