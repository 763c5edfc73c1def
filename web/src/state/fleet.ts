// What the server holds, asked again and again so that the page follows it.
import { computed, effect, signal } from '@preact/signals';
import { access } from '../api/client';
import { isAsking, refresh, resource, type Resource } from '../api/resource';
import type { Fleet } from '../api/types';
import { select, selected } from './location';

const POLL_MS = 5000;
const LOADING_POLL_MS = 400;

const polls = signal(0);
/** Counts the server's answers, for what changes without a new generation. */
export const heartbeats = signal(0);
let recoveries = 0;

export const fleet: Resource<Fleet> = resource(
  () => ({}),
  async (_, get) => {
    const answer = await get<Fleet>('fleet');
    // After a restart, the old views are better than a progress bar.
    if (answer.state === 'loading' && fleet.data.peek()?.state === 'ready') throw new Error('The server is loading.');
    if (fleet.error.peek()) recoveries++;
    heartbeats.value++;
    return answer;
  },
  polls,
);

/** The generation alone would miss a server that came back with another store. */
export const storeVersion = computed(() => {
  // A recovery ends an error, which is what makes this count it.
  void fleet.error.value;
  const { generation, samples } = fleet.data.value ?? {};
  return [generation, samples, recoveries].join();
});

function poll(): void {
  // A new round would cancel a slow answer, which might then never arrive.
  if (!document.hidden && access.value === 'open' && !isAsking()) polls.value++;
}

setInterval(poll, POLL_MS);
document.addEventListener('visibilitychange', poll);

effect(() => {
  if (fleet.data.value?.state !== 'loading') return;
  const timer = setInterval(() => isAsking() || refresh(), LOADING_POLL_MS);
  return () => clearInterval(timer);
});

effect(() => {
  const { state, agents } = fleet.data.value ?? {};
  if (state === 'empty' && agents && selected.page.value === 'auto') select({ page: 'prevention' }, 'replace');
});
