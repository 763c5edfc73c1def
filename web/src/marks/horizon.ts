import type { Values } from '../api/types';
import { BANDS } from '../lib/horizon';
import { palette } from '../state/theme';
import { filled, type Pen } from './paths';

/** The colour of a level from -1 to 1. */
export const levelColour = (level: number): string => palette.value.value((Math.max(-1, Math.min(1, level)) + 1) / 2);

/** Levels above 0 rise from the floor and those below hang from the ceiling, folded into ever stronger bands. */
export function drawHorizon(pen: Pen, xs: number[], levels: Values, top: number, height: number): void {
  for (const sign of [1, -1]) {
    for (let band = 0; band < BANDS; band++) {
      filled(pen, { colour: levelColour((sign * (band + 1)) / BANDS) }, () =>
        levels.forEach((level, i) => {
          const depth = height * Math.min(1, sign * (level ?? 0) * BANDS - band);
          if (depth <= 0) return;
          const left = Math.round(xs[i] ?? 0);
          pen.rect(left, sign > 0 ? top + height - depth : top, Math.max(1, Math.round(xs[i + 1] ?? 0) - left), depth);
        }),
      );
    }
  }
}
