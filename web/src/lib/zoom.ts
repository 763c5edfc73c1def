import { clamp } from './numbers';

/** A point p of the picture is shown at p * k + (x, y). */
export interface View {
  k: number;
  x: number;
  y: number;
}

export const WHOLE: View = { k: 1, x: 0, y: 0 };
const MOST = 32;

/** Keeps the picture covering its box. */
export function pan({ k, x, y }: View, dx: number, dy: number, width: number, height: number): View {
  return { k, x: clamp(x + dx, width * (1 - k), 0), y: clamp(y + dy, height * (1 - k), 0) };
}

/** Zooms so that what is under `at` stays there. */
export function zoom(view: View, factor: number, at: { x: number; y: number }, width: number, height: number): View {
  const k = clamp(view.k * factor, 1, MOST);
  const growth = k / view.k - 1;
  return pan({ ...view, k }, (view.x - at.x) * growth, (view.y - at.y) * growth, width, height);
}
