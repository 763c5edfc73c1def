import type { Incident } from '../../api/types';
import { nodeName, placeName } from '../../lib/names';
import { formatMoment } from '../../lib/time';
import { formatCount, plural } from '../../lib/units';
import { openIncident } from '../../state/actions';
import { INCIDENT_PAGE, incidentLimit, incidents } from '../../state/data';
import { select, selected } from '../../state/location';
import { Chip, Dropdown } from '../../ui/controls';
import { Empty, Panel } from '../../ui/Panel';
import { useInSight } from '../../ui/useInSight';
import { Badges } from './Badges';
import { Sentence } from './Sentence';
import { Sketch } from './Sketch';

const MOST = 1000;
const UNFILTERED = { q: '', severity: 'any', pattern: 'any', status: 'active', event: null, of: null } as const;
const HELP = [
  'An incident is one node’s trouble over one stretch of time. Critical ones are worth waking someone for. The small bars show its leading metric before, during and after.',
  'Click one to see its evidence and to take every view to its node, time and metric.',
];

function Item({ incident, open }: { incident: Incident; open: boolean }) {
  const item = useInSight<HTMLLIElement>(open);
  const others = selected.event.value === null ? (incident.event_nodes ?? 0) - 1 : 0;
  return (
    <li ref={item}>
      <button class={`incident ${incident.severity}`} aria-current={open} onClick={() => openIncident(incident)}>
        <span class="line">
          <strong class="clip">{nodeName(incident.node)}</strong>
          <span class="faint clip grow">{others > 0 ? `and ${plural(others, 'other')}` : placeName(incident)}</span>
          {incident.sketch && <Sketch sketch={incident.sketch} />}
        </span>
        <span class="sentence">
          <Sentence text={incident.summary} />
        </span>
        <span class="line faint">
          <Badges incident={incident} />
          <span class="grow">{incident.pattern}</span>
          <time>{formatMoment(incident.start)}</time>
        </span>
      </button>
    </li>
  );
}

function Filters() {
  return (
    <div class="filters">
      <input
        type="search"
        aria-label="Search incidents"
        placeholder="Search incidents"
        value={selected.q.value}
        onInput={(event) => select({ q: event.currentTarget.value }, selected.q.value ? 'replace' : 'push')}
      />
      <Dropdown field="order" label="Order" options={{ worst: 'Worst first', newest: 'Newest first' }} />
      <Dropdown
        field="severity"
        label="Severity"
        options={{ any: 'Any severity', critical: 'Critical', warning: 'Warning' }}
      />
      <Dropdown
        field="pattern"
        label="Pattern"
        options={{
          any: 'Any pattern',
          spike: 'Spike',
          trend: 'Trend',
          periodic: 'Periodic',
          divergent: 'Divergent',
          silent: 'Silent',
        }}
      />
      <Dropdown
        field="status"
        label="Status"
        options={{ active: 'Not muted', real: 'Marked real', muted: 'Muted', all: 'Muted or not' }}
      />
      {selected.of.value !== null && (
        <Chip text={`Only node ${selected.of.value}`} clear="List all nodes" onClear={() => select({ of: null })} />
      )}
      {selected.event.value !== null && (
        <Chip text="The nodes of one event" clear="Leave the event" onClear={() => select({ event: null })} />
      )}
    </div>
  );
}

function Nothing() {
  const filtered = Object.entries(UNFILTERED).some(
    ([field, value]) => selected[field as keyof typeof UNFILTERED].value !== value,
  );
  return filtered ? (
    <Empty title="No incident matches">
      <button onClick={() => select(UNFILTERED)}>Clear the filters</button>
    </Empty>
  ) : (
    <Empty title="No incidents here">Nothing stood out in this time, place and these metrics.</Empty>
  );
}

export function IncidentList() {
  const page = incidents.data.value;
  const counts = page && [
    page.total ? `${formatCount(page.critical)} critical of ${formatCount(page.total)}` : 'None',
    ...(page.muted ? [`${page.muted} muted`] : []),
  ];
  return (
    <Panel id="incidents" title="Incidents" subtitle={counts?.join(' · ')} help={HELP} source={incidents}>
      <Filters />
      {page?.total === 0 && <Nothing />}
      {!!page?.total && (
        <ol>
          {page.incidents.map((incident) => (
            <Item key={incident.id} incident={incident} open={incident.id === selected.incident.value} />
          ))}
          {page.incidents.length < page.total && (
            <li class="more">
              {incidentLimit.value < MOST ? (
                <button onClick={() => (incidentLimit.value = Math.min(MOST, incidentLimit.value + INCIDENT_PAGE))}>
                  Show more
                </button>
              ) : (
                'Narrow the time or the filters to see the rest.'
              )}
            </li>
          )}
        </ol>
      )}
    </Panel>
  );
}
