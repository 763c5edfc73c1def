import { batch, computed, effect, signal, untracked, type ReadonlySignal } from '@preact/signals';
import type { Query } from '../lib/query';
import { messageOf, request } from './client';

export interface Resource<T> {
  /** The last answer. It stays while the next one loads. */
  data: ReadonlySignal<T | null>;
  loading: ReadonlySignal<boolean>;
  error: ReadonlySignal<string | null>;
}

export type Get = <T>(path: string, query?: Query) => Promise<T>;

const epoch = signal(0);

/** Asks for everything again: after a mark, an import or a failure. */
export function refresh(): void {
  epoch.value++;
}

let unanswered = 0;

export const isAsking = (): boolean => unanswered > 0;

/**
 * Loads whenever the content of `key` changes, and cancels the request before. A null key empties it.
 * A change of `pulse` loads it again too, but without counting as `loading`.
 */
export function resource<K, T>(
  key: () => K | null,
  load: (key: K, get: Get) => Promise<T>,
  pulse?: ReadonlySignal<unknown>,
): Resource<T> {
  const data = signal<T | null>(null);
  const loading = signal(false);
  const error = signal<string | null>(null);
  const text = computed(() => JSON.stringify([key(), epoch.value]));
  const settle = (answer: T | null, failure: string | null) =>
    batch(() => {
      data.value = answer;
      error.value = failure;
      loading.value = false;
    });
  const unlessSame = (answer: T) => (JSON.stringify(answer) === JSON.stringify(data.peek()) ? data.peek() : answer);

  let lastPulse = pulse?.peek();
  effect(() => {
    const [wanted] = JSON.parse(text.value) as [K | null];
    const quiet = pulse?.value !== lastPulse && data.peek() !== null;
    lastPulse = pulse?.value;
    if (wanted === null) return settle(null, null);
    const abort = new AbortController();
    const { signal } = abort;
    if (!quiet) loading.value = true;
    unanswered++;
    untracked(() => load(wanted, (path, query) => request(path, query, { signal })))
      .then(
        (answer) => signal.aborted || settle(quiet ? unlessSame(answer) : answer, null),
        (failure) => signal.aborted || settle(data.peek(), messageOf(failure)),
      )
      .finally(() => unanswered--);
    return () => abort.abort();
  });
  return { data, loading, error };
}
