// What the server is asked, for the selection.
import { computed, effect, signal } from '@preact/signals';
import { resource, type Get } from '../api/resource';
import type * as api from '../api/types';
import type { Query } from '../lib/query';
import { overlap } from '../lib/time';
import { magnification } from '../lib/warp';
import { fleet, storeVersion } from './fleet';
import { onPrevention, selected } from './location';
import { mostPoints, POINT_LIMIT } from './widths';

export const PAGE_SIZE = 5;
export const INCIDENT_PAGE = 15;
/** Left to itself, the timeline takes bars wide enough to point at. */
const MOST_BARS = 200;

/** A resource that follows the store as it changes. */
const live = <K, T>(key: () => K | null, load: (key: K, get: Get) => Promise<T>) => resource(key, load, storeVersion);
const endpoint = <T>(path: string, query: () => Query | null) => live(query, (wanted, get) => get<T>(path, wanted));

const ready = computed(() => fleet.data.value?.state === 'ready' && !onPrevention.value);
const whenReady =
  <K>(key: () => K | null) =>
  () =>
    ready.value ? key() : null;

export const extent = computed<api.Span>(() => ({ from: fleet.data.value?.from ?? 0, to: fleet.data.value?.to ?? 1 }));
export const step = computed(() => fleet.data.value?.step || 1);
export const hierarchical = computed(() => (fleet.data.value?.clusters ?? 1) > 1);

const withinData = (span: api.Span | null) => span && overlap(span, extent.value);
/** The time that the views are narrowed to, if any. */
export const narrowed = computed(() => withinData(selected.focus.value ?? selected.range.value));
export const zoomed = computed(() => withinData(selected.zoom.value));

const place = () => ({ datacenter: selected.datacenter.value, cluster: selected.cluster.value });
const shown = () => ({ ...narrowed.value, hide: selected.hide.value });
const grain = () => ({
  granularity: selected.granularity.value,
  utc_offset: -60 * new Date(extent.value.to * 1000).getTimezoneOffset(),
});
const unlessAny = (value: string) => (value === 'any' ? null : value);

export interface NodeRow {
  node: api.RankedNode;
  series: api.Series;
  calendar: api.Calendar;
}

// One resource, so that cards, calendars and rows change together. It costs the most, so it starts first.
export const nodes = live(
  whenReady(() => {
    const points = mostPoints.rows.value;
    if (points === null) return null;
    const span = narrowed.value ?? extent.value;
    const offset = selected.offset.value;
    const page = offset === null ? { node: selected.node.value } : { offset };
    const strips = selected.mode.value === 'horizon' ? selected.strips.value : 40;
    const stretched = Math.min(POINT_LIMIT, Math.round(points * magnification(span, selected.warp.value)));
    return {
      span,
      ranking: { ...shown(), ...place(), ...page, ...grain(), points, limit: PAGE_SIZE, strips },
      series: { ...shown(), ...grain(), points: stretched, limit: strips },
    };
  }),
  async (key, get) => {
    const { total, offset, nodes } = await get<api.Ranking<api.RankedNodeWithRow>>('nodes', key.ranking);
    const rows = nodes.map(async (node): Promise<NodeRow> => {
      // Only a stretched row needs more points than came with it.
      const series =
        key.series.points > key.ranking.points
          ? await get<api.Series>('series', { ...key.series, node: node.node })
          : node.series;
      return { node, series, calendar: node.calendar };
    });
    return { total, offset, span: key.span, rows: await Promise.all(rows) };
  },
);

const incidentFilter = computed(() => ({
  ...withinData(selected.range.value),
  ...place(),
  hide: selected.hide.value,
  q: selected.q.value || null,
  severity: unlessAny(selected.severity.value),
  pattern: unlessAny(selected.pattern.value),
  status: selected.status.value,
  order: selected.order.value,
  event: selected.event.value,
  node: selected.of.value,
}));
export const incidentLimit = signal(INCIDENT_PAGE);
export const incidents = endpoint<api.Incidents>(
  'incidents',
  whenReady(() => ({ ...incidentFilter.value, limit: incidentLimit.value })),
);

export const evidence = live(
  whenReady(() => {
    const [id, points] = [selected.incident.value, mostPoints.evidence.value];
    return id !== null && points !== null ? { id, points } : null;
  }),
  ({ id, points }, get) => get<api.Evidence>(`incidents/${id}`, { points }),
);

export const places = endpoint<api.Places>(
  'places',
  whenReady(() => ({ ...shown(), ...place(), limit: hierarchical.value ? 0 : 200 })),
);

export const timeline = endpoint<api.Timeline>(
  'timeline',
  whenReady(() => {
    // No window is too narrow for the bars, so they need not wait to be measured.
    const points = selected.granularity.value === 'auto' ? MOST_BARS : mostPoints.timeline.value;
    return points === null ? null : { ...zoomed.value, ...place(), hide: selected.hide.value, ...grain(), points };
  }),
);

/** The map costs the most, so it is asked for only while it is on screen, and after the other views. */
export const mapVisible = signal(false);
export const mapQuery = signal<ReturnType<typeof shown> | null>(null);
const mapVersion = signal('');
effect(() => {
  const query = { ...shown(), ...place(), granularity: selected.granularity.value };
  if (!ready.value || !mapVisible.value || !nodes.data.value || nodes.loading.value) return;
  mapQuery.value = query;
  mapVersion.value = storeVersion.value;
});
export const nodeMap = resource(
  () => mapQuery.value,
  (query, get) => get<api.NodeMap>('map', query),
  mapVersion,
);

export const mapLines = endpoint<api.Series>(
  'series',
  whenReady(() => {
    const [node, points] = [selected.node.value, mostPoints.mapLines.value];
    return node !== null && points !== null && mapVisible.value ? { ...shown(), ...grain(), points, node } : null;
  }),
);

export const searchText = signal('');
export const searchedNodes = endpoint<api.Ranking>(
  'nodes',
  // With `node`, the page holds an exact match however low it ranks.
  whenReady(() => (searchText.value ? { q: searchText.value, node: searchText.value, limit: 8 } : null)),
);
