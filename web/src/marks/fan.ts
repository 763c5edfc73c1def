import { mean } from 'd3-array';
import { interpolateRgb } from 'd3-interpolate';
import type { Values } from '../api/types';
import { palette } from '../state/theme';
import { filled, type Ink, type Pen } from './paths';

/** An arc for each metric, as long as its mean, split clockwise into times that are paler when lower. */
export function drawFan(pen: Pen, x: number, y: number, radius: number, fan: Values[], inks: Ink[]): void {
  const sector = (2 * Math.PI) / fan.length;
  fan.forEach((parts, metric) => {
    const reach = radius * (0.45 + 0.55 * Math.sqrt(mean(parts) ?? 0));
    const { colour = palette.value.other, hatch } = inks[metric] ?? {};
    const tint = interpolateRgb(palette.value.panel, colour);
    const slice = (sector * 0.94) / parts.length;
    parts.forEach((value, part) => {
      if (value === null) return;
      const angle = metric * sector + part * slice - Math.PI / 2;
      filled(pen, { colour: tint(0.4 + 0.6 * Math.sqrt(value)), hatch }, () => {
        pen.moveTo(x, y);
        // A slight overlap hides the seams.
        pen.arc(x, y, reach, angle, angle + slice * 1.15);
      });
    });
  });
}
