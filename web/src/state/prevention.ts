// What the prevention page asks the server, and the changes of its selection.
import { computed } from '@preact/signals';
import { readJournal, type Entry, type Journal, type JournalAnswer } from '../api/journal';
import { resource } from '../api/resource';
import type { Span } from '../api/types';
import { concerns, RECENT_SECONDS } from '../lib/entries';
import { clamp } from '../lib/numbers';
import { fleet, heartbeats } from './fleet';
import { onPrevention, select, selected } from './location';
import { mostPoints } from './widths';

const EVIDENCE_POINTS = 240;
const SHORTEST_SECONDS = 10;

const isWanted = () => onPrevention.value && !!fleet.data.value?.agents;

export interface JournalView extends Journal {
  /** Of all SLOs, whatever the filter. */
  targets: string[];
  /** As of now, whatever time and target are shown. */
  concerns: Entry[];
}

export const journal = resource(
  () => {
    const [agent, target, during] = [selected.agent.value, selected.target.value, selected.during.value];
    const points = mostPoints.slos.value;
    return isWanted() && points !== null ? { agent, target, during, points } : null;
  },
  async ({ agent, target, during, points }, get): Promise<JournalView> => {
    const ask = async (span: Span | null, points: number, target: string | null = null) =>
      readJournal(await get<JournalAnswer>('prevention', { agent, target, points, ...span }), span, points);
    const [all, own] = await Promise.all([ask(during, points), target === null ? null : ask(during, 1, target)]);
    const holdsAll = !during && all.entries.length >= all.totals.entries;
    const present = holdsAll ? all : await ask({ from: all.extent.to - RECENT_SECONDS, to: all.extent.to }, 1);
    const targets = [...new Set(all.slos.flatMap((slo) => slo.targets))];
    const view = { ...all, targets, concerns: concerns(present) };
    if (!own || target === null) return view;
    // A violation names no target, but concerns all those of its SLO.
    const slos = all.slos.filter((slo) => slo.targets.includes(target));
    const shared = all.entries.filter((entry) => !entry.target && slos.some(({ name }) => name === entry.slo));
    return { ...view, slos, totals: own.totals, entries: [...own.entries, ...shared].sort((a, b) => a.id - b.id) };
  },
  heartbeats,
);

/** The journal around the selected entry. */
export const surroundings = resource(
  () =>
    isWanted() && selected.entry.value !== null ? { agent: selected.agent.value, entry: selected.entry.value } : null,
  async (key, get) => {
    const answer = await get<JournalAnswer>('prevention', { ...key, points: EVIDENCE_POINTS });
    const around = readJournal(answer, null, EVIDENCE_POINTS);
    return { ...around, entry: around.entries.find(({ id }) => id === key.entry) };
  },
  heartbeats,
);

/** The selected entry, if the limit is all that keeps it out of the journal. */
const cutOff = computed(() => {
  const [data, entry, target] = [journal.data.value, surroundings.data.value?.entry, selected.target.value];
  if (!data || !entry || entry.id >= (data.entries[0]?.id ?? 0)) return [];
  return entry.time >= data.span.from && (target === null || target === entry.target) ? [entry] : [];
});

/** Those of the chosen kind, newest first. A diagnosis is a prediction that came too late. */
export const listed = computed(() => {
  const wanted = selected.kind.value;
  const isListed = ({ kind }: Entry) => wanted === 'any' || wanted === (kind === 'diagnosis' ? 'prediction' : kind);
  return [...cutOff.value, ...(journal.data.value?.entries ?? [])].filter(isListed).reverse();
});

/** Names the agent too, so that the address stays true when the server gets another. */
export function openEntry({ id }: Entry): void {
  select({ entry: id, agent: journal.data.value?.agent ?? selected.agent.value });
}

export function stepEntry(way: 1 | -1): void {
  const next = listed.value[listed.value.findIndex(({ id }) => id === selected.entry.value) + way];
  if (next) openEntry(next);
}

/** Keeps the span's length, within the journal. All of the journal is no zoom, and so follows new entries. */
export function showSpan({ from, to }: Span): void {
  const extent = journal.data.value?.extent;
  if (!extent) return;
  const length = Math.max(SHORTEST_SECONDS, Math.round(to - from));
  const start = clamp(Math.round((from + to - length) / 2), extent.from, extent.to - length);
  select({ during: length < extent.to - extent.from ? { from: start, to: start + length } : null });
}

const shownSpan = () => selected.during.value ?? journal.data.value?.extent ?? { from: 0, to: 0 };

/** About the selected entry if that is in sight, or else the middle. */
export function zoomJournal(factor: number): void {
  const { from, to } = shownSpan();
  const time = surroundings.data.value?.entry?.time ?? NaN;
  const centre = from <= time && time < to ? time : (from + to) / 2;
  const half = (factor * (to - from)) / 2;
  showSpan({ from: centre - half, to: centre + half });
}

export function panJournal(way: 1 | -1): void {
  const { from, to } = shownSpan();
  const shift = (way * (to - from)) / 2;
  showSpan({ from: from + shift, to: to + shift });
}
