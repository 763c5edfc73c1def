import { useComputed } from '@preact/signals';
import type { Entry, Journal } from '../../api/journal';
import type { Span } from '../../api/types';
import { leadOf, outcomeOf, sentenceOf, spanOf, titleOf } from '../../lib/entries';
import { clamp } from '../../lib/numbers';
import { formatDuration } from '../../lib/time';
import { selected } from '../../state/location';
import { openEntry } from '../../state/prevention';
import { hideTip, showTip, type Tip } from '../../ui/Tooltip';
import { Glyph } from './Glyph';
import { formatInstant } from './SloChart';

function tipOf(entry: Entry): Tip {
  const [lead, outcome] = [leadOf(entry), outcomeOf(entry)];
  return {
    title: titleOf(entry),
    rows: [
      { label: 'Time', value: formatInstant(entry.time) },
      ...(lead === undefined ? [] : [{ label: 'Lead time', value: formatDuration(lead) }]),
      ...(outcome ? [{ label: 'Outcome', value: outcome, strong: true }] : []),
    ],
    note: sentenceOf(entry),
  };
}

function Mark({ entry, journal: { span, extent } }: { entry: Entry; journal: Journal }) {
  const open = useComputed(() => selected.entry.value === entry.id).value;
  const percent = (time: number) => 100 * clamp((time - span.from) / (span.to - span.from), 0, 1);
  const lead = leadOf(entry);
  const left = percent(entry.time);
  const isInstant = entry.kind === 'action' && entry.action !== 'migrate';
  const right = isInstant ? left : percent(lead === undefined ? spanOf(entry, extent.to).to : entry.time + lead);
  return (
    <div class={`mark is-${entry.kind}`} style={{ left: `${left}%`, width: `${right - left}%` }}>
      <button
        tabIndex={-1}
        aria-label={`${titleOf(entry)}, ${formatInstant(entry.time)}`}
        aria-current={open}
        onClick={() => openEntry(entry)}
        onPointerMove={(event) => showTip(event, tipOf(entry))}
        onPointerLeave={hideTip}
      >
        <Glyph entry={entry} />
      </button>
    </div>
  );
}

/** About a mark's width, as a share of the axis. */
const MARK_SHARE = 0.011;

/** In two rows, so that a mark does not hide the one just before it. */
export function stagger(entries: Entry[], { from, to }: Span): Entry[][] {
  const [upper, lower]: [Entry[], Entry[]] = [[], []];
  for (const entry of [...entries].sort((a, b) => a.id - b.id)) {
    const isClear = entry.time - (upper.at(-1)?.time ?? -Infinity) > MARK_SHARE * (to - from);
    (isClear ? upper : lower).push(entry);
  }
  return [upper, lower];
}

/** A row of entries along the time axis. The keyboard reaches them through the journal. */
export function Marks({ entries, journal }: { entries: Entry[]; journal: Journal }) {
  return (
    <div class="marks">
      {entries.map((entry) => (
        <Mark key={`${journal.agent} ${entry.id}`} {...{ entry, journal }} />
      ))}
    </div>
  );
}
