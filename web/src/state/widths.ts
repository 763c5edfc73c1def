import { signal } from '@preact/signals';

/** A window that is being resized asks the server again only at these steps. */
const STEP = 20;

/** The most points that each kind of plot has pixels for, or null until it has been laid out. */
export const mostPoints = {
  rows: signal<number | null>(null),
  timeline: signal<number | null>(null),
  evidence: signal<number | null>(null),
  mapLines: signal<number | null>(null),
  slos: signal<number | null>(null),
};

/** What the API takes at most. */
export const POINT_LIMIT = 4000;

export function reportWidth(plot: keyof typeof mostPoints, pixels: number): void {
  mostPoints[plot].value = Math.min(POINT_LIMIT, Math.max(1, Math.floor(pixels / STEP)) * STEP);
}
