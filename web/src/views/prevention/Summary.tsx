import type { ComponentChildren } from 'preact';
import { isRunning, type AgentState } from '../../api/journal';
import { leadOf, sentenceOf, titleOf, type Tone } from '../../lib/entries';
import { capitalise } from '../../lib/names';
import { median } from '../../lib/numbers';
import { formatDuration, formatMoment } from '../../lib/time';
import { formatCount, plural } from '../../lib/units';
import { openEntry, type JournalView } from '../../state/prevention';
import { Glyph } from './Glyph';

const STATES: Record<AgentState, { tone: Tone; means: string }> = {
  acting: { tone: 'good', means: 'It scales and migrates by itself' },
  watching: { tone: 'plain', means: 'A dry run: it changes nothing' },
  paused: { tone: 'warning', means: 'It predicts, but does not act' },
  stopped: { tone: 'plain', means: 'It last wrote on' },
  silent: { tone: 'critical', means: 'No word since' },
};

interface TileProps {
  id: string;
  label: string;
  tone: Tone;
  figure: ComponentChildren;
  children: ComponentChildren;
}

function Tile({ id, label, tone, figure, children }: TileProps) {
  return (
    <section id={id} class={`panel tile ${tone}`} aria-label={label}>
      <h2>{label}</h2>
      <strong class="figure line">{figure}</strong>
      <p class="faint clip">{children}</p>
    </section>
  );
}

function Attention({ data: { state, concerns } }: { data: JournalView }) {
  const [first] = concerns;
  const tile = { id: 'attention', label: 'Needs attention' };
  if (state === 'silent') {
    return (
      <Tile {...tile} tone="critical" figure="The agent">
        Check that it runs and can write its journal
      </Tile>
    );
  }
  if (!first) {
    return (
      <Tile {...tile} tone="plain" figure="Nothing">
        {isRunning(state) ? 'No violation is open or foreseen' : 'No violation was open when the agent stopped'}
      </Tile>
    );
  }
  const figure = (
    <>
      <Glyph entry={first} />
      <span class="clip">{titleOf(first)}</span>
      {concerns.length > 1 && <small>and {formatCount(concerns.length - 1)} more</small>}
    </>
  );
  return (
    <Tile {...tile} tone={first.kind === 'violation' ? 'critical' : 'warning'} figure={figure}>
      <button class="link" title={sentenceOf(first)} onClick={() => openEntry(first)}>
        {sentenceOf(first)}
      </button>
    </Tile>
  );
}

/** The answer that the page opens on. */
export function Summary({ data }: { data: JournalView }) {
  const { state, totals, entries, extent } = data;
  const { tone, means } = STATES[state];
  const leads = entries.filter(({ outcome }) => outcome === 'prevented').map((entry) => leadOf(entry) ?? null);
  return (
    <div class="summary">
      <Tile
        id="prevented"
        label="Violations prevented"
        tone={totals.prevented ? 'good' : 'plain'}
        figure={formatCount(totals.prevented)}
      >
        {leads.length
          ? `Typically ${formatDuration(median(leads))} ahead`
          : `${plural(totals.actions, 'action')} in this time`}
      </Tile>
      <Tile
        id="violated"
        label="Violations that happened"
        tone={totals.violations ? 'critical' : 'plain'}
        figure={formatCount(totals.violations)}
      >
        {totals.violations ? `For ${formatDuration(totals.violated_seconds)} in all` : 'None in this time'}
      </Tile>
      <Attention data={data} />
      <Tile
        id="agent"
        label="Agent"
        tone={tone}
        figure={
          <>
            <span class="lamp" />
            {capitalise(state)}
          </>
        }
      >
        {isRunning(state) ? means : `${means} ${formatMoment(extent.to - 1)}`}
      </Tile>
    </div>
  );
}
