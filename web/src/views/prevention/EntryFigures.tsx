// The numbers behind an entry.
import type { Entry, Journal, Slo } from '../../api/journal';
import { episodeOf, limitOf, measureOf, spanOf } from '../../lib/entries';
import { present } from '../../lib/numbers';
import { formatBound, formatReading, trackOf, valueAt } from '../../lib/readings';
import { formatDuration } from '../../lib/time';

type Fact = [label: string, value: string | undefined];

const duration = (seconds?: number) => (seconds === undefined ? undefined : formatDuration(seconds));

function limitChange(entry: Entry): Fact[] {
  const { label, format } = limitOf(entry);
  // A move changes no limit by itself.
  if (entry.destination) return [['Host', `${entry.host} → ${entry.destination}`]];
  if (entry.after === undefined) return [];
  const before = entry.before === undefined ? 'none' : format(entry.before);
  return [[label, `${before} → ${format(entry.after)}`]];
}

function sloChange(entry: Entry, slo: Slo, journal: Journal): Fact[] {
  const track = trackOf(slo, journal);
  const at = (time: number) => formatReading(valueAt(track, time), slo);
  const { from, to } = spanOf(entry, journal.extent.to);
  if (entry.kind !== 'violation') {
    const ended = Math.min(journal.span.to - 1, Math.max(...episodeOf(entry, journal).map(({ end }) => end ?? to)));
    return [[slo.name, entry.end ? `${at(from)} → ${at(ended)}` : at(from)]];
  }
  const during = slo.readings.filter(([time]) => from - journal.step < time && time <= to);
  const [worst = null] = present(during.map(([, value]) => value)).sort((a, b) => slo.side * (b - a));
  return [
    ['Worst reading', formatReading(worst, slo)],
    ['Objective', formatBound(slo)],
    ['Before', at(from - journal.step)],
    ['After', entry.end ? at(to + journal.step / 2) : undefined],
  ];
}

function Measures({ entry: { evidence = {}, metrics = [] } }: { entry: Entry }) {
  const rows = (names: string[]) =>
    names.map((name) => (
      <li title={name}>
        <span class="clip grow">{measureOf(name).label}</span>
        <b>{measureOf(name).format(evidence[name])}</b>
      </li>
    ));
  const others = Object.keys(evidence).filter((name) => !metrics.includes(name));
  return (
    <>
      {metrics.length > 0 && <h4>Causes, strongest first</h4>}
      <ol class="measures causes">{rows(metrics)}</ol>
      {others.length > 0 && <h4>{metrics.length ? 'Also measured then' : 'Measured then'}</h4>}
      <ul class="measures">{rows(others)}</ul>
    </>
  );
}

export function EntryFigures({ entry, slo, journal }: { entry: Entry; slo?: Slo; journal: Journal }) {
  const facts: Fact[] = [
    ['Violation was due in', duration(entry.seconds_to_violation)],
    ['It came after', duration(entry.lead_seconds)],
    ['Ceiling is reached in', duration(entry.seconds_to_ceiling)],
    ...limitChange(entry),
    ...(slo ? sloChange(entry, slo, journal) : []),
  ];
  return (
    <div class="figures" tabIndex={0} role="group" aria-label="Figures">
      <ul class="measures facts">
        {facts.map(
          ([label, value]) =>
            value && (
              <li>
                <span class="clip grow">{label}</span>
                <b>{value}</b>
              </li>
            ),
        )}
      </ul>
      <Measures entry={entry} />
    </div>
  );
}
