// The span brushed in the performance view, and what can be done with it.
import { signal } from '@preact/signals';
import type { Span } from '../../api/types';
import { resize, timeScale, type Edit } from '../../lib/warp';
import { extent, narrowed } from '../../state/data';
import { select, selected } from '../../state/location';

const FACTOR = 2.5;
/** Any width gives about the same shares. */
const NOMINAL_WIDTH = 1000;

export const brushed = signal<Span | null>(null);
const whole = () => narrowed.value ?? extent.value;

// A span of another range means nothing in this one.
narrowed.subscribe(() => (brushed.value = null));

const apply = (edit: Edit) => select({ warp: [...selected.warp.value, edit] });

export function giveShare(share: number): void {
  if (brushed.value) apply(resize(whole(), selected.warp.value, brushed.value, share));
}

function scaleBy(factor: number): void {
  if (!brushed.value) return;
  const { x } = timeScale(whole(), NOMINAL_WIDTH, selected.warp.value);
  giveShare((factor * (x(brushed.value.to) - x(brushed.value.from))) / NOMINAL_WIDTH);
}

function collapse(): void {
  if (brushed.value) apply({ ...brushed.value, weight: 0 });
  brushed.value = null;
}

export function warpActions(): { label: string; enabled: boolean; run: () => void }[] {
  const enabled = brushed.value !== null;
  const edits = selected.warp.value;
  return [
    { label: 'Stretch', enabled, run: () => scaleBy(FACTOR) },
    { label: 'Narrow', enabled, run: () => scaleBy(1 / FACTOR) },
    { label: 'Collapse', enabled, run: collapse },
    { label: 'Undo', enabled: edits.length > 0, run: () => select({ warp: edits.slice(0, -1) }) },
  ];
}
