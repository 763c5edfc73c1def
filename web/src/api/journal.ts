// The answer of /prevention, and the same as the page uses it: with times in seconds, and units at hand.
import { overlap } from '../lib/time';
import type { Scaled } from '../lib/units';
import type { Metric, Span } from './types';

export type AgentState = 'acting' | 'watching' | 'paused' | 'stopped' | 'silent';
export type Reading = [time: number, value: number | null];

export interface Entry<Time = number> {
  id: number;
  time: Time;
  end?: Time;
  kind: 'violation' | 'prediction' | 'diagnosis' | 'action' | 'notice';
  slo?: string;
  target?: string;
  summary?: string;
  outcome?: string;
  detail?: string;
  cause?: 'fault' | 'workload';
  basis?: 'model' | 'exhaustion' | 'violation';
  metrics?: string[];
  seconds_to_violation?: number;
  seconds_to_ceiling?: number;
  lead_seconds?: number;
  action?: 'scale' | 'shrink' | 'restore' | 'revert' | 'migrate' | 'command';
  resource?: 'cpu' | 'memory';
  before?: number;
  after?: number;
  host?: string;
  destination?: string;
  evidence?: Record<string, number>;
}

export interface JournalAnswer {
  agents: string[];
  agent: string;
  state: AgentState;
  interval_seconds: number;
  first: string;
  last: string;
  around?: Span;
  slos: { name: string; above?: number; below?: number; targets: string[]; readings: Reading[] }[];
  units: Metric[];
  entries: Entry<string>[];
  totals: Record<'entries' | 'prevented' | 'violations' | 'violated_seconds' | 'actions', number>;
}

export interface Slo extends Scaled {
  name: string;
  bound: number;
  /** 1 if it is violated above its bound, and -1 if below. */
  side: 1 | -1;
  targets: string[];
  readings: Reading[];
}

export interface Journal extends Pick<JournalAnswer, 'agents' | 'agent' | 'state' | 'totals'> {
  interval: number;
  extent: Span;
  /** What was asked for, and the seconds that a reading then stands for. */
  span: Span;
  step: number;
  slos: Slo[];
  /** Oldest first. */
  entries: Entry[];
}

const seconds = (moment: string) => Date.parse(moment) / 1000;

export const isRunning = (state: AgentState): boolean => state !== 'stopped' && state !== 'silent';

export function readJournal(answer: JournalAnswer, asked: Span | null, points: number): Journal {
  const { agents, agent, state, totals, interval_seconds: interval } = answer;
  const extent = { from: Math.floor(seconds(answer.first)), to: Math.floor(seconds(answer.last)) + 1 };
  const span = (answer.around && overlap(answer.around, extent)) ?? asked ?? extent;
  return {
    ...{ agents, agent, state, totals, interval, extent, span },
    step: Math.max(1, interval, (span.to - span.from) / points),
    slos: answer.slos.map(({ above, below, ...slo }, i) => ({
      ...slo,
      bound: above ?? below ?? 0,
      side: above === undefined ? -1 : 1,
      ladder: answer.units[i]?.ladder ?? [],
    })),
    entries: answer.entries.map((entry) => ({
      ...entry,
      time: seconds(entry.time),
      end: entry.end === undefined ? undefined : seconds(entry.end),
    })),
  };
}
