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
  for (const sign of [1, -1]) {
    for (let band = 0; band < BANDS; band++) {
      pen.fillStyle = levelColour((sign * (band + 1)) / BANDS);
      // Rectangles on whole pixels are several times faster to fill than one path of them.
      levels.forEach((level, i) => {
        const depth = round(height * Math.min(1, sign * (level ?? 0) * BANDS - band));
        if (depth <= 0) return;
        const left = round(xs[i] ?? 0);
        pen.fillRect(left, sign > 0 ? top + height - depth : top, round(xs[i + 1] ?? 0) - left || 1, depth);
      });
    }
  }
}
