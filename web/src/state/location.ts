import { batch, computed, signal, type Signal } from '@preact/signals';
import { formatSelection, parseSelection, type Selection } from './selection';

type Signals = { [K in keyof Selection]: Signal<Selection[K]> };

/** The selection, with a signal for each field so that a view redraws only for those that it reads. */
export const selected = Object.fromEntries(
  Object.entries(parseSelection(location.search)).map(([key, value]) => [key, signal(value)]),
) as Signals;

export const onPrevention = computed(() => selected.page.value === 'prevention');

function follow(): void {
  batch(() => {
    for (const [key, value] of Object.entries(parseSelection(location.search))) {
      const field: Signal<unknown> = selected[key as keyof Selection];
      if (JSON.stringify(field.peek()) !== JSON.stringify(value)) field.value = value;
    }
  });
}

/** Changes the address, and so the selection. `replace` is for steps too small for Back to stop at. */
export function select(change: Partial<Selection>, how: 'push' | 'replace' = 'push'): void {
  const search = formatSelection({ ...parseSelection(location.search), ...change });
  if (search === location.search) return;
  history[`${how}State`](null, '', location.pathname + search);
  follow();
}

addEventListener('popstate', follow);
