import { useComputed } from '@preact/signals';
import type { Entry } from '../../api/journal';
import { kindOf, leadOf, sentenceOf, subjectOf } from '../../lib/entries';
import { formatDuration, formatMoment } from '../../lib/time';
import { formatCount } from '../../lib/units';
import { select, selected } from '../../state/location';
import { journal, listed, openEntry } from '../../state/prevention';
import { Dropdown } from '../../ui/controls';
import { Empty, Panel } from '../../ui/Panel';
import { useInSight } from '../../ui/useInSight';
import { Sentence } from '../incidents/Sentence';
import { Glyph, Outcome } from './Glyph';

const HELP = [
  'All that the agent foresaw, did and noticed, newest first. Click an entry for its evidence.',
  'A prediction is “prevented” if the agent acted and no violation came, and “passed” if the danger went by itself. A diagnosis names the cause of a violation that was not foreseen.',
  'An action “worked” if the trouble ended, or if giving back caused none. “Dry run” and “paused” ones were only proposed.',
];

function Item({ entry }: { entry: Entry }) {
  const open = useComputed(() => selected.entry.value === entry.id).value;
  const lead = leadOf(entry);
  return (
    <li ref={useInSight<HTMLLIElement>(open)}>
      <button class="incident entry" aria-current={open} onClick={() => openEntry(entry)}>
        <span class="line">
          <Glyph entry={entry} />
          <strong>{kindOf(entry)}</strong>
          <span class="clip grow">{subjectOf(entry)}</span>
          <time class="faint">{formatMoment(entry.time)}</time>
        </span>
        <span class="sentence">
          <Sentence text={sentenceOf(entry)} />
        </span>
        {entry.outcome && (
          <span class="line faint">
            <Outcome entry={entry} />
            {lead !== undefined && `${formatDuration(lead)} ahead`}
          </span>
        )}
      </button>
    </li>
  );
}

function Filters({ targets }: { targets: string[] }) {
  const target = selected.target.value;
  return (
    <div class="filters">
      <select
        aria-label="Target"
        value={target ?? ''}
        onChange={(event) => select({ target: event.currentTarget.value || null })}
      >
        <option value="">All targets</option>
        {[...new Set([...targets, ...(target ? [target] : [])])].map((name) => (
          <option value={name}>{name}</option>
        ))}
      </select>
      <Dropdown
        field="kind"
        label="Kind"
        options={{
          any: 'All kinds',
          violation: 'Violations',
          prediction: 'Predictions',
          action: 'Actions',
          notice: 'Notices',
        }}
      />
    </div>
  );
}

function Nothing() {
  const filtered = selected.target.value !== null || selected.kind.value !== 'any' || selected.during.value;
  return filtered ? (
    <Empty title="No entry matches">
      <button onClick={() => select({ target: null, kind: 'any', during: null })}>Clear the filters</button>
    </Empty>
  ) : (
    <Empty title="No entries yet">The agent writes here when it foresees a violation, sees one or acts.</Empty>
  );
}

export function JournalList() {
  const data = journal.data.value;
  const [held, total] = [data?.entries.length ?? 0, data?.totals.entries ?? 0];
  const count = listed.value.length;
  const subtitle =
    count > 0 && `${formatCount(count)}${count < total ? ` of ${formatCount(total)}` : ''}, newest first`;
  return (
    <Panel id="journal" title="Journal" subtitle={subtitle} help={HELP} source={journal}>
      <Filters targets={data?.targets ?? []} />
      {held < total && (
        <p class="cut-short faint" role="note">
          Only the latest {formatCount(held)} entries are listed and drawn. Zoom in or choose a target for the others.
        </p>
      )}
      {data && !count && <Nothing />}
      {count > 0 && (
        <ol key={data?.agent}>
          {listed.value.map((entry) => (
            <Item key={entry.id} entry={entry} />
          ))}
        </ol>
      )}
    </Panel>
  );
}
