import { useLayoutEffect } from 'preact/hooks';
import type { Evidence } from '../../api/types';
import { placeName } from '../../lib/names';
import { formatDuration, formatSpan } from '../../lib/time';
import { formatValue, plural } from '../../lib/units';
import { closeIncident } from '../../state/actions';
import { evidence } from '../../state/data';
import { select, selected } from '../../state/location';
import { metricLabel } from '../../state/metrics';
import { metricBackground } from '../../state/inks';
import { reportWidth } from '../../state/widths';
import { IconButton, Swatch } from '../../ui/controls';
import { Gauge } from '../../ui/Measured';
import { Panel } from '../../ui/Panel';
import { Badges } from '../incidents/Badges';
import { Sentence } from '../incidents/Sentence';
import { GUTTER } from './Chart';
import { Exhibit } from './Exhibit';
import { Verdict } from './Verdict';

const HELP = [
  'The line is what the node did, and the red span is the incident. The tinted band is what its own past led the detector to expect. The grey band holds most of its peers.',
  'On the right the same line is split into a slow trend, a repeating season and what is left, all on one scale.',
  '“Expected” mutes the incident and its repeats, though one three times larger still fires. “Real” keeps it from being muted.',
];

function Account({ data }: { data: Evidence }) {
  const { incident } = data;
  const exhibit = data.evidence.find(({ metric }) => metric === selected.metric.value) ?? data.evidence[0];
  const facts = [
    formatSpan({ from: incident.start, to: incident.end }),
    formatDuration(incident.end - incident.start),
    incident.pattern,
    incident.recovered ? 'recovered' : 'did not recover',
    `score ${incident.score.toFixed(2)}`,
  ];
  return (
    <>
      <div class="account">
        <div class="grow">
          <h3>
            <Sentence text={incident.summary} />
          </h3>
          <p class="line faint">
            <Badges incident={incident} />
            {facts.join(' · ')}
            {incident.event !== null && (
              <button class="link" onClick={() => select({ event: incident.event, of: null })}>
                List all {plural(incident.event_nodes ?? 0, 'node')}
              </button>
            )}
          </p>
        </div>
        <Verdict key={incident.id} incident={incident} />
      </div>
      <div class="tabs" role="group" aria-label="Metrics of the incident">
        {data.evidence.map(({ metric }) => {
          const worst = incident.metrics.find((other) => other.metric === metric);
          return (
            <button
              class="line"
              aria-pressed={metric === exhibit?.metric}
              title={metric}
              onClick={() => select({ metric })}
            >
              <Swatch colour={metricBackground(metric)} />
              <span class="clip">{metricLabel(metric)}</span>
              {worst && <b>{formatValue(worst.value, worst)}</b>}
            </button>
          );
        })}
      </div>
      {exhibit && <Exhibit evidence={data} exhibit={exhibit} />}
    </>
  );
}

export function EvidenceView() {
  const id = selected.incident.value;
  const data = evidence.data.value;
  useLayoutEffect(() => {
    if (id !== null) document.querySelector('main')?.scrollTo({ top: 0 });
  }, [id]);
  if (id === null) return null;
  // After a failure the last answer is about another incident.
  const current = evidence.error.value && data?.incident.id !== id ? null : data;
  return (
    <Panel
      id="evidence"
      title="Evidence"
      subtitle={current && [`Node ${current.incident.node}`, placeName(current.incident)].filter(Boolean).join(' in ')}
      help={HELP}
      source={evidence}
      tools={<IconButton icon="close" label="Close the incident" onClick={closeIncident} />}
    >
      <div class="exhibit-width">
        <Gauge onWidth={(width) => reportWidth('evidence', width - GUTTER)} />
      </div>
      {current && <Account data={current} />}
    </Panel>
  );
}
