import type { Entry, Journal } from '../../api/journal';
import { episodeOf, kindOf, sentenceOf, sloOf, subjectOf, titleOf } from '../../lib/entries';
import { formatBound } from '../../lib/readings';
import { formatClock } from '../../lib/time';
import { select, selected } from '../../state/location';
import { openEntry, showSpan, surroundings } from '../../state/prevention';
import { IconButton } from '../../ui/controls';
import { Panel } from '../../ui/Panel';
import { GUTTER } from '../evidence/Chart';
import { Sentence } from '../incidents/Sentence';
import { EntryFigures } from './EntryFigures';
import { Glyph, Outcome } from './Glyph';
import { formatInstant, SloChart } from './SloChart';

const HELP = [
  'The chart is the SLO around the entry, whose moment is the amber line.',
  'An arrow leads from the value before the entry to the value after it, which for an SLO is at the end of the episode. The measures are the target’s, at the entry’s moment.',
  'The episode lists what else happened to the same target or SLO at that time.',
];
const BASES = {
  model: 'like an earlier violation',
  exhaustion: 'a resource is running out',
  violation: 'found once the SLO broke',
};
const CAUSES = { fault: 'a fault in this target', workload: 'more load' };

function Episode({ entries, chosen }: { entries: Entry[]; chosen: Entry }) {
  return (
    <div class="episode">
      <h4>Episode</h4>
      {entries.map((entry) => (
        <button
          key={entry.id}
          class="quiet line"
          title={`${subjectOf(entry)}: ${sentenceOf(entry)}`}
          aria-current={entry.id === chosen.id}
          onClick={() => openEntry(entry)}
        >
          <time class="faint">{formatClock(entry.time, true)}</time>
          <Glyph entry={entry} />
          <span class="clip grow">{kindOf(entry)}</span>
          <Outcome entry={entry} />
        </button>
      ))}
    </div>
  );
}

function Account({ entry, journal }: { entry: Entry; journal: Journal }) {
  const episode = episodeOf(entry, journal);
  const slo = sloOf(entry, journal);
  const facts = [
    formatInstant(entry.time),
    entry.host && `host ${entry.host}`,
    entry.basis && BASES[entry.basis],
    entry.cause && `cause: ${CAUSES[entry.cause]}`,
    entry.detail,
  ];
  return (
    <>
      <div class="account">
        <div class="grow">
          <h3 class="sentence" title={sentenceOf(entry)}>
            <Sentence text={sentenceOf(entry)} />
          </h3>
          <p class="line faint">
            <Outcome entry={entry} />
            {facts.filter(Boolean).join(' · ')}
          </p>
        </div>
      </div>
      <div class="entry-body">
        <figure>
          {slo && (
            <>
              <figcaption class="clip">
                {slo.name}, {formatBound(slo)}
              </figcaption>
              <SloChart {...{ slo, journal }} chosen={entry} gutter={GUTTER} timeAxis />
            </>
          )}
        </figure>
        <EntryFigures {...{ entry, slo, journal }} />
        <Episode entries={episode} chosen={entry} />
      </div>
    </>
  );
}

export function EntryView() {
  const id = selected.entry.value;
  if (id === null) return null;
  const data = surroundings.data.value;
  // After a failure the last answer is about another entry.
  const entry = surroundings.error.value && data?.entry?.id !== id ? undefined : data?.entry;
  const tools = (
    <>
      {data && entry && <IconButton icon="zoom" label="Zoom to the entry" onClick={() => showSpan(data.span)} />}
      <IconButton icon="close" label="Close the entry" onClick={() => select({ entry: null })} />
    </>
  );
  return (
    <Panel
      id="entry"
      title="Evidence"
      subtitle={entry && titleOf(entry)}
      help={HELP}
      source={surroundings}
      tools={tools}
    >
      {data && entry && <Account entry={entry} journal={data} />}
    </Panel>
  );
}
