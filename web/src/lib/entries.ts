// What a journal's entries mean to a reader.
import type { Entry, Journal, Slo } from '../api/journal';
import type { Span } from '../api/types';
import { capitalise } from './names';
import { formatDuration } from './time';
import { formatValue, UNITLESS, type Scaled } from './units';

export type Tone = 'good' | 'warning' | 'critical' | 'plain';

const ladderOf = (base: number, ...labels: string[]): Scaled => ({
  ladder: labels.map((label, i) => ({ label, factor: base ** i })),
});
const CORES = ladderOf(1, ' cores');
const BYTES = ladderOf(1024, ' B', ' KiB', ' MiB', ' GiB', ' TiB');
const FLOW = ladderOf(1000, ' B/s', ' KB/s', ' MB/s', ' GB/s');
const SHARE_OF_TIME: Scaled = { ladder: [{ label: '%', factor: 0.01 }] };

const MEASURES = new Map<string, [label: string, unit: Scaled]>([
  ['cpu_used', ['CPU used', CORES]],
  ['cpu_limit', ['CPU limit', CORES]],
  ['cpu_system', ['CPU in the kernel', CORES]],
  ['cpu_throttled', ['Time throttled', SHARE_OF_TIME]],
  ['cpu_pressure', ['Waiting for CPU', SHARE_OF_TIME]],
  ['mem_used', ['Memory used', BYTES]],
  ['mem_limit', ['Memory limit', BYTES]],
  ['mem_cache', ['Cache', BYTES]],
  ['mem_pressure', ['Waiting for memory', SHARE_OF_TIME]],
  ['page_faults', ['Page faults', ladderOf(1000, '/s', 'k/s', 'M/s')]],
  ['swapped', ['Swapping', FLOW]],
  ['disk_read', ['Disk reads', FLOW]],
  ['disk_written', ['Disk writes', FLOW]],
  ['disk_pressure', ['Waiting for disk', SHARE_OF_TIME]],
  ['net_in', ['Network in', FLOW]],
  ['net_out', ['Network out', FLOW]],
]);

export function measureOf(name: string): { label: string; format: (value?: number) => string } {
  const [label, unit] = MEASURES.get(name) ?? [name, UNITLESS];
  return { label, format: (value) => formatValue(value, unit).replace(/^1 cores/, '1 core') };
}

export const limitOf = ({ resource }: Entry) => measureOf(resource === 'cpu' ? 'cpu_limit' : 'mem_limit');

const ACTIONS = {
  scale: 'Scale up',
  shrink: 'Give back',
  restore: 'Restore',
  revert: 'Revert',
  migrate: 'Migration',
  command: 'Last resort',
};

export const kindOf = ({ kind, action }: Pick<Entry, 'kind' | 'action'>): string =>
  (action && ACTIONS[action]) ?? capitalise(kind);

export const subjectOf = ({ target, slo }: Entry): string => target ?? slo ?? 'the agent';

export const titleOf = (entry: Entry): string =>
  `${kindOf(entry)} ${entry.kind === 'violation' ? 'of' : 'on'} ${subjectOf(entry)}`;

/** The summary, with a leading measure in words. */
export const sentenceOf = ({ summary = '' }: Entry): string =>
  capitalise(summary.replace(/^\w+/, (word) => measureOf(word).label));

const FAILED = ['no effect', 'hurt', 'not applied', 'refused', 'failed'];
const WITHHELD = ['dry run', 'paused', 'not ours'];

/** Whether an action was only proposed, or did no good. */
export const cameToNothing = ({ outcome = '' }: Pick<Entry, 'outcome'>): boolean =>
  [...FAILED, ...WITHHELD].includes(outcome);

export function toneOf({ kind, outcome = '' }: Entry): Tone {
  if (kind === 'violation' || outcome === 'violated' || FAILED.includes(outcome)) return 'critical';
  if (['open', 'too little', 'overruled', 'interrupted'].includes(outcome)) return 'warning';
  return ['prevented', 'worked', 'recovered'].includes(outcome) ? 'good' : 'plain';
}

export function outcomeOf({ kind, outcome, time, end }: Entry): string | undefined {
  if (kind === 'violation' && outcome === 'ended' && end) return `Lasted ${formatDuration(Math.max(1, end - time))}`;
  return outcome === 'open' ? 'Ongoing' : outcome && capitalise(outcome);
}

/** How long before the violation a prediction came, or else before it was due. */
export const leadOf = (entry: Entry): number | undefined => entry.lead_seconds ?? entry.seconds_to_violation;

export const spanOf = ({ time, end, outcome }: Entry, now: number): Span => ({
  from: time,
  to: Math.max(time, end ?? (outcome === 'open' ? now : time)),
});

/** How long a notice or a failure stays news. */
export const RECENT_SECONDS = 900;

/** What is still open, or went wrong lately. The most urgent comes first. */
export function concerns({ entries, extent }: Journal): Entry[] {
  const urgency = ({ kind }: Entry) => ['violation', 'prediction', 'action', 'notice'].indexOf(kind);
  const isBadNews = ({ kind, outcome }: Entry) => (outcome ? FAILED.includes(outcome) : kind === 'notice');
  const isRecent = ({ time, end }: Entry) => (end ?? time) >= extent.to - RECENT_SECONDS;
  return entries
    .filter((entry) => entry.kind !== 'diagnosis')
    .filter((entry) => entry.outcome === 'open' || (isBadNews(entry) && isRecent(entry)))
    .sort((a, b) => urgency(a) - urgency(b) || b.id - a.id);
}

/** The entries that tell one story with this one, and itself: those at its time, on its target or its SLOs. */
export function episodeOf(entry: Entry, { entries, slos, extent }: Journal): Entry[] {
  const { from, to } = spanOf(entry, extent.to);
  const covers = (slo?: string, target = '') => slos.find(({ name }) => name === slo)?.targets.includes(target);
  const isKin = (other: Entry) =>
    entry.target && other.target
      ? entry.target === other.target
      : (entry.slo && entry.slo === other.slo) || covers(entry.slo, other.target) || covers(other.slo, entry.target);
  return entries.filter(
    (other) => other.id === entry.id || (other.time <= to && spanOf(other, extent.to).to >= from && isKin(other)),
  );
}

/** The SLO that an entry is about: its own, its episode's, or else the first that covers its target. */
export function sloOf(entry: Entry, journal: Journal): Slo | undefined {
  const name = entry.slo ?? episodeOf(entry, journal).find(({ slo }) => slo)?.slo;
  return journal.slos.find((slo) => (name ? slo.name === name : slo.targets.includes(entry.target ?? '')));
}
