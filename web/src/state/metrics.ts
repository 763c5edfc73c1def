import { computed } from '@preact/signals';
import { shortNames } from '../lib/names';
import { fleet } from './fleet';

export const SILENT = '(silent)';

const seen = new Set<string>();

/** Most anomalous first, as first seen: a mark changes the scores, but must not swap the colours. */
export const metricOrder = computed(() => {
  for (const { metric } of fleet.data.value?.metrics ?? []) if (metric !== SILENT) seen.add(metric);
  return [...seen];
});

const labels = computed(() => shortNames(metricOrder.value).set(SILENT, 'Silent nodes'));

export const metricLabel = (metric: string): string => labels.value.get(metric) ?? metric;
