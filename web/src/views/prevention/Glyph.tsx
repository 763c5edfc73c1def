import type { Entry } from '../../api/journal';
import { cameToNothing, outcomeOf, toneOf } from '../../lib/entries';

const DIAMOND = 'M7 1l6 6-6 6-6-6z';
const UP = 'M7 1.5l6 10.5H1z';
const DOWN = 'M7 12.5L1.5 3h11z';
const SHAPES = {
  violation: 'M2 2h10v10H2z',
  prediction: DIAMOND,
  diagnosis: DIAMOND,
  notice: 'M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9z',
  action: UP,
  scale: UP,
  restore: UP,
  shrink: DOWN,
  revert: DOWN,
  migrate: 'M1 5h5.5V1.5L13 7l-6.5 5.5V9H1z',
  command: 'M8.5 1L2.5 8h4l-1 5 6-7h-4z',
};

/** Each kind has a shape of its own, so that colour only repeats it. */
export function Glyph({ entry }: { entry: Pick<Entry, 'kind' | 'action' | 'outcome'> }) {
  const hollow = entry.kind === 'diagnosis' || cameToNothing(entry);
  return (
    <svg class={`glyph is-${entry.kind} ${hollow ? 'hollow' : ''}`} viewBox="0 0 14 14" aria-hidden="true">
      <path d={SHAPES[entry.action ?? entry.kind]} />
    </svg>
  );
}

export function Outcome({ entry }: { entry: Entry }) {
  const outcome = outcomeOf(entry);
  return outcome ? <span class={`badge ${toneOf(entry)}`}>{outcome}</span> : null;
}
