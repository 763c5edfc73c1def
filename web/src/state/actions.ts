// The changes of selection that more than one view makes.
import { effect, signal, untracked } from '@preact/signals';
import type { Incident, Span } from '../api/types';
import { surroundings } from '../lib/time';
import { evidence, extent, nodes, PAGE_SIZE, step } from './data';
import { select, selected } from './location';
import { parseSelection, type Selection } from './selection';

const NO_INCIDENT = { incident: null, focus: null, offset: null, warp: [] };

/** The node whose row should scroll into sight once it is there. */
export const sought = signal<string | null>(null);

export function openIncident(incident: Incident, how: 'push' | 'replace' = 'push'): void {
  const focus = surroundings({ from: incident.start, to: incident.end }, step.value, extent.value);
  const elsewhere = selected.of.value !== incident.node;
  const metric = incident.metrics[0]?.metric ?? null;
  select(
    { ...NO_INCIDENT, incident: incident.id, node: incident.node, metric, focus, ...(elsewhere && { of: null }) },
    how,
  );
}

export function clearSelection(): void {
  select({ ...parseSelection(''), page: selected.page.value });
}

export function closeIncident(): void {
  select({ ...NO_INCIDENT, node: null, of: null, metric: null });
}

export function selectRange(range: Span | null): void {
  select({ ...NO_INCIDENT, range });
}

export function selectPlace(datacenter: string | null, cluster: string | null): void {
  select({ ...NO_INCIDENT, datacenter, cluster, node: null, of: null, metric: null });
}

export function selectNode(node: string | null, place: Partial<Pick<Selection, 'datacenter' | 'cluster'>> = {}): void {
  // The evidence of another node would mislead, but the time it led to is still wanted.
  const leaving = selected.incident.value !== null && node !== evidence.data.value?.incident.node;
  select({ ...place, node, of: node, event: null, offset: null, ...(leaving && { incident: null }) });
}

export function turnPage(way: 1 | -1): void {
  const page = nodes.data.value;
  if (!page) return;
  const offset = Math.max(0, (selected.offset.value ?? page.offset) + way * PAGE_SIZE);
  if (offset < page.total) select({ offset });
}

// A link from an alert names only the incident; the rest of the selection follows from it.
effect(() => {
  const incident = evidence.data.value?.incident;
  if (incident && incident.id === selected.incident.value && selected.focus.value === null) {
    untracked(() => openIncident(incident, 'replace'));
  }
});
