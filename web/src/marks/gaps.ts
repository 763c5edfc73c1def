import type { Trace } from '../api/types';
import { palette } from '../state/theme';
import { clipped, eachRun, type Pen } from './paths';

const PITCH = 7;
/** Narrower gaps have no room for a pattern. */
const NARROWEST = 3;

/** Hatches the times when no metric has a value, which would otherwise look like a node at the mean. */
export function drawGaps(pen: Pen, xs: number[], traces: Pick<Trace, 'mean'>[], top: number, height: number): void {
  const missing = xs.slice(1).map((_, i) => (traces.every(({ mean }) => mean[i] === null) ? 1 : null));
  eachRun(missing, (first, last) => {
    const [left = 0, right = 0] = [xs[first], xs[last + 1]];
    if (right - left < NARROWEST) return;
    clipped(pen, left, top, right - left, height, () => {
      pen.beginPath();
      for (let x = left - height; x < right; x += PITCH) {
        pen.moveTo(x, top + height);
        pen.lineTo(x + height, top);
      }
      pen.strokeStyle = palette.value.other;
      pen.lineWidth = 0.5;
      pen.stroke();
    });
  });
}
