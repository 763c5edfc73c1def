// The shapes of docs/openapi.yaml.

export type Values = (number | null)[];
export const PATTERNS = ['spike', 'trend', 'periodic', 'divergent', 'silent'] as const;
export type Mark = 'expected' | 'real';

export interface Span {
  from: number;
  to: number;
}

export interface Axis {
  start: number;
  width: number;
  count: number;
}

export interface Unit {
  label: string;
  /** How many of the source's units it holds. */
  factor: number;
}

export interface Metric {
  metric: string;
  unit: string;
  rate: boolean;
  ladder: Unit[];
}

export interface Fleet extends Span {
  state: 'loading' | 'empty' | 'ready';
  generation: number;
  agents: number;
  temporary?: boolean;
  live?: { over_cap: number; refused: number; problem?: string };
  nodes: number;
  samples: number;
  step: number;
  datacenters?: number;
  clusters?: number;
  metric_count?: number;
  metrics: Metric[];
}

export interface Place {
  name: string;
  score: number;
  nodes: number;
  critical: number;
}

export interface Places {
  datacenters: (Place & { clusters: Place[] })[];
  nodes: Place[];
  total: number;
}

export interface Timeline extends Axis {
  metrics: { metric: string; scores: Values; top: number[] }[];
}

export interface Incident {
  id: number;
  node: string;
  datacenter?: string;
  cluster?: string;
  start: number;
  end: number;
  recovered?: boolean;
  score: number;
  pattern: (typeof PATTERNS)[number];
  severity: 'critical' | 'warning';
  summary: string;
  event: number | null;
  event_nodes?: number;
  mark: Mark | null;
  muted_by: number | null;
  sketch?: { levels: number[]; first: number; last: number };
  metrics: (Metric & { value: number; expected: number })[];
}

export interface Incidents {
  total: number;
  critical: number;
  muted: number;
  incidents: Incident[];
}

export interface RankedNode {
  node: string;
  datacenter: string;
  cluster: string;
  rank: number;
  score: number;
  incidents: number;
  critical: number;
  worst?: Incident | null;
  metrics: { metric: string; score: number }[];
}

export interface RankedNodeWithRow extends RankedNode {
  series: Series;
  calendar: Calendar;
}

export interface Ranking<Node = RankedNode> {
  total: number;
  offset: number;
  nodes: Node[];
}

export interface Calendar extends Axis {
  scores: Values;
  period: number | null;
}

export interface Trace extends Metric {
  min: Values;
  mean: Values;
  max: Values;
  scores: Values;
  patterns: string;
}

export interface Series extends Axis {
  node: string;
  metric_count: number;
  metrics: (Trace & { cluster_mean: number | null })[];
  pca: { values: Values; explained: number; loadings: Values };
}

export interface Exhibit extends Trace {
  expected: Values;
  expected_low: Values;
  expected_high: Values;
  peers: { low: Values; median: Values; high: Values } | null;
  split: { period: number | null; trend: Values; season: Values; residual: Values };
}

export interface Evidence extends Axis {
  incident: Incident;
  evidence: Exhibit[];
}

export interface MapNode {
  node: string;
  x: number;
  y: number;
  lof: number;
  score: number;
  fan: Values[];
}

export interface NodeMap {
  total: number;
  note: string | null;
  metrics: string[];
  nodes: MapNode[];
  density: { size: number; values: Values };
}

export interface Imported {
  nodes: number;
  samples: number;
  notes?: string[];
}
