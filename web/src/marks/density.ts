import { range } from 'd3-array';
import { contours, type ContourMultiPolygon } from 'd3-contour';
import type { NodeMap } from '../api/types';
import { palette } from '../state/theme';
import { filled, type Pen, type Scale } from './paths';

export function densityContours({ size, values }: NodeMap['density']): ContourMultiPolygon[] {
  if (!size) return [];
  // Closer together at the low end, where the small groups are.
  const levels = range(1, 8).map((level) => (level / 8) ** 1.6);
  const grid = values.map((value) => value ?? 0);
  return contours().size([size, size]).thresholds(levels)(grid);
}

/** `x` and `y` take grid cells to pixels. */
export function drawDensity(pen: Pen, shapes: ContourMultiPolygon[], x: Scale, y: Scale): void {
  for (const shape of shapes) {
    filled(pen, { colour: palette.value.faint, opacity: 0.07 }, () => {
      for (const ring of shape.coordinates.flat()) {
        ring.forEach(([column = 0, row = 0], i) => pen[i ? 'lineTo' : 'moveTo'](x(column), y(row)));
      }
    });
  }
}
