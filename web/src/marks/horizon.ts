import type { Values } from '../api/types';
import { BANDS } from '../lib/horizon';
import { clamp } from '../lib/numbers';
import { palette } from '../state/theme';
import { pixelRounder, type Pen } from './paths';

/** The colour of a level from -1 to 1. */
export const levelColour = (level: number): string => palette.value.value((clamp(level, -1, 1) + 1) / 2);

/** Levels above 0 rise from the floor and those below hang from the ceiling, folded into ever stronger bands. */
export function drawHorizon(pen: Pen, xs: number[], levels: Values, top: number, height: number): void {
  const round = pixelRounder(pen);
  const lefts = xs.map(round);
  for (const sign of [1, -1]) {
    const reach = Math.max(0, ...levels.map((level) => sign * (level ?? 0) * BANDS));
    for (let band = 0; band < Math.min(reach, BANDS); band++) {
      pen.fillStyle = levelColour((sign * (band + 1)) / BANDS);
      // Rectangles on whole pixels, one for each level stretch, are several times faster to fill than a path.
      let [left, depth] = [0, 0];
      for (let i = 0; i <= levels.length; i++) {
        const share = sign * (levels[i] ?? 0) * BANDS - band;
        const next = share > 0 ? round(height * Math.min(1, share)) : 0;
        if (next === depth) continue;
        const right = lefts[i] ?? 0;
        if (depth > 0) pen.fillRect(left, sign > 0 ? top + height - depth : top, right - left || 1, depth);
        left = right;
        depth = next;
      }
    }
  }
}
