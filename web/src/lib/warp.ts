// A time axis in pieces, each stretched, narrowed or collapsed.
import { pairs, range, sum } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import type { Axis, Span } from '../api/types';
import { clamp } from './numbers';

/** Gives a span `weight` times its usual room. 0 collapses it. Later edits cover earlier ones. */
export interface Edit extends Span {
  weight: number;
}

export interface Piece extends Edit {
  left: number;
  right: number;
}

export interface TimeScale {
  pieces: Piece[];
  x(time: number): number;
  time(x: number): number;
}

const MAGNET_WIDTH = 40;

function cut(span: Span, edits: Edit[]): Edit[] {
  const ends = [span, ...edits].flatMap(({ from, to }) => [from, to]).map((time) => clamp(time, span.from, span.to));
  const pieces: Edit[] = [];
  for (const [from, to] of pairs([...new Set(ends)].sort((a, b) => a - b))) {
    const weight = edits.filter((edit) => edit.from <= from && to <= edit.to).at(-1)?.weight ?? 1;
    const last = pieces.at(-1);
    if (last?.weight === weight) last.to = to;
    else pieces.push({ from, to, weight });
  }
  return pieces;
}

const mass = (pieces: Edit[]) => sum(pieces, (piece) => piece.weight * (piece.to - piece.from));
const magnets = (pieces: Edit[]) => pieces.filter((piece) => piece.weight === 0).length;

export function timeScale(span: Span, width: number, edits: Edit[] = []): TimeScale {
  const parts = cut(span, edits);
  const total = mass(parts);
  const magnet = Math.min(MAGNET_WIDTH, width / parts.length);
  const room = width - magnet * magnets(parts);
  let right = 0;
  const pieces = parts.map((part) => {
    const left = right;
    right += part.weight === 0 ? magnet : (room * mass([part])) / total;
    return { ...part, left, right };
  });
  const scale = scaleLinear([span.from, ...pieces.map((p) => p.to)], [0, ...pieces.map((p) => p.right)]).clamp(true);
  return { pieces, x: scale, time: scale.invert };
}

/** The edit that gives a span this share of the width that is not collapsed. */
export function resize(whole: Span, edits: Edit[], span: Span, share: number): Edit {
  const rest = mass(cut(whole, [...edits, { ...span, weight: 0 }]));
  const part = clamp(share, 0.01, 0.9);
  const weight = rest > 0 ? (rest * part) / (1 - part) / (span.to - span.from) : 1;
  return { ...span, weight: Number(weight.toPrecision(3)) };
}

/** How many times finer than usual the most stretched piece is drawn. */
export function magnification(span: Span, edits: Edit[]): number {
  const pieces = cut(span, edits);
  const total = mass(pieces);
  return total > 0 ? (Math.max(...pieces.map((piece) => piece.weight)) * (span.to - span.from)) / total : 1;
}

/** The times that a cursor steps through: the middle of each point in sight, and of each collapsed piece. */
export function stops({ start, width }: Axis, { pieces }: TimeScale): number[] {
  return pieces.flatMap(({ from, to, weight }) => {
    const first = start + (Math.ceil((from - start) / width - 0.5) + 0.5) * width;
    return weight === 0 || first >= to ? [(from + to) / 2] : range(first, to, width);
  });
}

/** Where each point of the axis begins, and last where the final one ends. */
export function edges({ start, width, count }: Axis, scale: TimeScale): number[] {
  return Array.from({ length: count + 1 }, (_, i) => scale.x(start + i * width));
}
