// State files of agents, with the cases that the demo's lacks.
import { execFileSync } from 'node:child_process';

type Row = Record<string, string | number>;

interface Rows {
  slos?: Row[];
  readings?: Row[];
  entries?: Row[];
  kept?: Row;
}

const NOW = Math.floor(Date.now() / 1000);

/** In the milliseconds of a state file. */
export const ago = (seconds: number): number => 1000 * (NOW - seconds);

export function writeJournal(path: string, rows: Rows): string {
  execFileSync('python3', ['../tests/cli/journals.py', path], { input: JSON.stringify(rows) });
  return path;
}

const RUNNING = { mode: 'acting', interval: 30_000, alive: ago(0) };

/** Two hours by 30 s, but for the points at which `value` is null. */
function readingsOf(slo: number, value: (point: number) => number | null): Row[] {
  return Array.from({ length: 240 }, (_, point) => ({
    slo,
    time: ago(30 * (239 - point)),
    value: value(point),
  })).filter((row): row is typeof row & Row => row.value !== null);
}

export const HOSTILE = '<img src=x onerror=alert(1)>&a=#%';

/** An availability that is violated below its bound, with a gap in the middle. */
export const quiet: Rows = {
  kept: RUNNING,
  slos: [{ id: 1, name: HOSTILE, unit: '%', targets: `${HOSTILE},__proto__`, is_upper: 0, bound: 99.9 }],
  readings: readingsOf(1, (i) => (i > 100 && i < 140 ? null : i >= 40 && i < 48 ? 97.5 : 99.97 + Math.sin(i) / 100)),
  entries: [
    {
      time: ago(5970),
      ended: ago(5730),
      kind: 'violation',
      slo: HOSTILE,
      summary: `violated: ${HOSTILE}`,
      outcome: 'ended',
    },
    { time: ago(5000), kind: 'notice', target: HOSTILE, summary: 'cannot be measured', outcome: 'recovered' },
  ],
};

/** 20 SLOs of 5 targets each, a spike of 20 times the limit, and 600 actions. */
export const crowded: Rows = {
  kept: { ...RUNNING, paused: 'yes' },
  slos: Array.from({ length: 20 }, (_, i) => ({
    ...{ id: i + 1, name: `service-${i}`, unit: 'ms', is_upper: 1, bound: 200 },
    targets: [0, 1, 2, 3, 4].map((n) => `vm-${5 * i + n}`).join(),
  })),
  readings: Array.from({ length: 20 }, (_, n) =>
    readingsOf(n + 1, (i) => (i === 120 ? 4000 : 90 + 20 * Math.sin(i / 9 + n))),
  ).flat(),
  entries: Array.from({ length: 600 }, (_, i) => ({
    ...{ time: ago(7000 - 10 * i), kind: 'action', action: 'scale', resource: 'cpu', before: 1, after: 1.5 },
    ...{
      target: `vm-${(7 * i) % 100}`,
      summary: 'raise CPU from 1 core to 1.5 cores',
      outcome: i % 9 ? 'worked' : 'paused',
    },
  })),
};
