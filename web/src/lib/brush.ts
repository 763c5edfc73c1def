import { clamp } from './numbers';

/** The left and right of a brush, in pixels. */
export type Extent = [number, number];
export type Grip = 'new' | 'left' | 'right' | 'body';

const HANDLE = 6;

export function gripAt(extent: Extent | null, x: number): Grip {
  if (!extent) return 'new';
  const [toLeft, toRight] = [Math.abs(x - extent[0]), Math.abs(x - extent[1])];
  if (Math.min(toLeft, toRight) <= HANDLE) return toLeft < toRight ? 'left' : 'right';
  return extent[0] < x && x < extent[1] ? 'body' : 'new';
}

/** Moves the gripped part by `dx`, within the width. A new brush starts as [x, x]. */
export function pull([left, right]: Extent, grip: Grip, dx: number, width: number): Extent {
  if (grip === 'body') {
    const shift = clamp(dx, -left, width - right);
    return [left + shift, right + shift];
  }
  const [fixed, loose] = grip === 'left' ? [right, left] : [left, right];
  const moved = clamp(loose + dx, 0, width);
  return [Math.min(fixed, moved), Math.max(fixed, moved)];
}
