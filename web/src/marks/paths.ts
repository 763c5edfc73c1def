// Lines, bands and bars over the points of a time axis. `xs` holds the points' edges.
import type { Values } from '../api/types';
import { hatchFill } from './hatch';

export type Pen = CanvasRenderingContext2D;
export type Scale = (value: number) => number;

/** Heights closer than one of these look level, and a level stretch needs no vertices. */
const SUBPIXELS = 4;

export const middle = (xs: number[], i: number) => ((xs[i] ?? 0) + (xs[i + 1] ?? 0)) / 2;

/** Calls back with the first and last point of each stretch that has no gap. */
export function eachRun(values: Values, visit: (first: number, last: number) => void): void {
  let first = -1;
  for (let i = 0; i <= values.length; i++) {
    if (values[i] != null) {
      if (first < 0) first = i;
    } else if (first >= 0) {
      visit(first, i - 1);
      first = -1;
    }
  }
}

/** The ends reach the edges of their points, so that a lone point between gaps still shows. */
function follow(pen: Pen, xs: number[], values: Values, y: Scale, from: number, to: number, forward: boolean): void {
  const at = (i: number) => Math.round(y(values[i] ?? 0) * SUBPIXELS) / SUBPIXELS;
  const way = forward ? 1 : -1;
  let [before, here] = [at(from), at(from)];
  pen.lineTo(xs[forward ? from : from + 1] ?? 0, here);
  for (let i = from; i !== to + way; i += way) {
    const next = i === to ? here : at(i + way);
    if (here !== before || here !== next) pen.lineTo(middle(xs, i), here);
    before = here;
    here = next;
  }
  pen.lineTo(xs[forward ? to + 1 : to] ?? 0, here);
}

/** Rounds to device pixels, so that shapes which touch show no seam on a scaled display. */
export function pixelRounder(pen: Pen): Scale {
  const ratio = pen.getTransform().a;
  return (position) => Math.round(position * ratio) / ratio;
}

export interface Ink {
  colour: string;
  opacity?: number;
  width?: number;
  dash?: number[];
  hatch?: string;
}

export function drawLine(pen: Pen, xs: number[], values: Values, y: Scale, ink: Ink): void {
  pen.save();
  pen.strokeStyle = ink.colour;
  pen.globalAlpha = ink.opacity ?? 1;
  pen.lineWidth = ink.width ?? 1;
  pen.lineJoin = 'bevel';
  pen.setLineDash(ink.dash ?? []);
  pen.beginPath();
  eachRun(values, (first, last) => {
    pen.moveTo(xs[first] ?? 0, y(values[first] ?? 0));
    follow(pen, xs, values, y, first, last, true);
  });
  pen.stroke();
  pen.restore();
}

/** Calls `fill` with the ink's colour, and again with its hatch. */
function withFills(pen: Pen, ink: Ink, fill: () => void): void {
  pen.globalAlpha = ink.opacity ?? 1;
  for (const style of ink.hatch ? [ink.colour, hatchFill(pen, ink.hatch)] : [ink.colour]) {
    pen.fillStyle = style;
    fill();
  }
  pen.globalAlpha = 1;
}

export function filled(pen: Pen, ink: Ink, trace: () => void): void {
  pen.beginPath();
  trace();
  withFills(pen, ink, () => pen.fill());
}

export function drawBand(pen: Pen, xs: number[], low: Values, high: Values, y: Scale, ink: Ink): void {
  filled(pen, ink, () =>
    eachRun(high, (first, last) => {
      pen.moveTo(xs[first] ?? 0, y(low[first] ?? 0));
      follow(pen, xs, high, y, first, last, true);
      follow(pen, xs, low, y, last, first, false);
    }),
  );
}

export function drawBars(pen: Pen, xs: number[], low: Values, high: Values, y: Scale, ink: Ink): void {
  const round = pixelRounder(pen);
  withFills(pen, ink, () =>
    high.forEach((value, i) => {
      if (value === low[i]) return;
      const [left, right] = [round(xs[i] ?? 0), round(xs[i + 1] ?? 0)];
      const top = y(value ?? 0);
      pen.fillRect(left, top, Math.max(1, right - left - (right - left > 2 ? 1 : 0)), y(low[i] ?? 0) - top);
    }),
  );
}

export function drawDot(pen: Pen, x: number, y: number, r: number, fill: string | null, rim: string, width = 1): void {
  pen.beginPath();
  pen.arc(x, y, r, 0, 2 * Math.PI);
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  pen.strokeStyle = rim;
  pen.lineWidth = width;
  pen.stroke();
}

export function clipped(pen: Pen, x: number, y: number, width: number, height: number, draw: () => void): void {
  pen.save();
  pen.beginPath();
  pen.rect(x, y, width, height);
  pen.clip();
  draw();
  pen.restore();
}
