import type { Entry } from '../../api/journal';
import { kindOf } from '../../lib/entries';
import { formatSpan } from '../../lib/time';
import { Gate } from '../../shell/Gate';
import { Time, TopBar } from '../../shell/TopBar';
import { fleet } from '../../state/fleet';
import { select, selected } from '../../state/location';
import { journal } from '../../state/prevention';
import { Chip } from '../../ui/controls';
import { Tooltip } from '../../ui/Tooltip';
import { EntryView } from './EntryView';
import { Glyph } from './Glyph';
import { JournalList } from './JournalList';
import { PreventionTimeline } from './PreventionTimeline';
import { Summary } from './Summary';

const KINDS: Pick<Entry, 'kind' | 'action'>[] = [
  { kind: 'violation' },
  { kind: 'prediction' },
  { kind: 'diagnosis' },
  ...(['scale', 'shrink', 'migrate', 'command'] as const).map((action) => ({ kind: 'action' as const, action })),
  { kind: 'notice' },
];

function Key() {
  return (
    <footer id="legend" class="marks-key" aria-label="Legend">
      {KINDS.map((entry) => (
        <span class="line">
          <Glyph entry={entry} />
          {kindOf(entry)}
        </span>
      ))}
      <span class="line grow">
        <Glyph entry={{ kind: 'action', outcome: 'failed' }} />
        Only proposed, or failed
      </span>
      <span class="key lead">Lead time</span>
      <span class="key limit">Limit</span>
    </footer>
  );
}

function Tools() {
  const data = journal.data.value;
  const target = selected.target.value;
  const onAgent = (agent: string) => select({ agent, entry: null, target: null, during: null });
  return (
    <>
      <div class="scope line grow">
        {data && data.agents.length > 1 && (
          <select aria-label="Agent" value={data.agent} onChange={(event) => onAgent(event.currentTarget.value)}>
            {data.agents.map((name) => (
              <option value={name}>{name}</option>
            ))}
          </select>
        )}
        {target !== null && (
          <Chip text={`Target ${target}`} clear="Show all targets" onClear={() => select({ target: null })} />
        )}
      </div>
      {data && (
        <Time
          whole={formatSpan(data.extent)}
          narrowed={selected.during.value}
          onClear={() => select({ during: null })}
        />
      )}
    </>
  );
}

function NoAgent() {
  return (
    <Gate title="No agent reports here yet">
      <p>
        An agent watches VMs and containers, foresees violations of their SLOs, and scales or migrates in time. Set one
        up with <code>forestall agent</code>, then show its state file with <code>forestall serve --journal STATE</code>
        .
      </p>
      <p>
        To look around first, run <code>forestall serve --demo</code>.
      </p>
    </Gate>
  );
}

function Views() {
  const data = journal.data.value;
  return (
    <>
      <JournalList />
      <main>
        {data && <Summary data={data} />}
        <PreventionTimeline />
        <EntryView />
      </main>
      <Key />
    </>
  );
}

export function PreventionPage() {
  return (
    <div class="workbench prevention">
      <TopBar>
        <Tools />
      </TopBar>
      {fleet.data.value?.agents ? <Views /> : <NoAgent />}
      <Tooltip />
    </div>
  );
}
