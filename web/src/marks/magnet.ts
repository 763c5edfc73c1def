import type { Summary } from '../lib/horizon';
import { clamp } from '../lib/numbers';
import type { Piece } from '../lib/warp';
import { palette } from '../state/theme';
import { levelColour } from './horizon';
import type { Pen, Scale } from './paths';

/** Maximum, mean and minimum as three bands, which run into each other the more the values varied. */
export function drawMagnet(pen: Pen, piece: Piece, summary: Summary, level: Scale, top: number, height: number): void {
  const blur = clamp(level(summary.mean + summary.deviation) - level(summary.mean), 0, 1 / 3) / 2;
  const fill = pen.createLinearGradient(0, top, 0, top + height);
  [summary.max, summary.mean, summary.min].forEach((value, band) => {
    fill.addColorStop(band / 3 + blur, levelColour(level(value)));
    fill.addColorStop((band + 1) / 3 - blur * 0.99, levelColour(level(value)));
  });
  pen.beginPath();
  pen.rect(Math.round(piece.left) + 4.5, top + 0.5, Math.round(piece.right - piece.left) - 9, height - 1);
  pen.fillStyle = fill;
  pen.fill();
  pen.strokeStyle = palette.value.other;
  pen.lineWidth = 1;
  pen.stroke();
}
