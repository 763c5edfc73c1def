import { range } from 'd3-array';
import { contours } from 'd3-contour';
import type { NodeMap } from '../api/types';
import type { Projection } from '../lib/fit';
import { clamp } from '../lib/numbers';
import { palette } from '../state/theme';
import { filled, type Pen } from './paths';

/** Cells added around the grid, over which it fades, so that no contour is cut off straight. */
const RIM = 4;

/** For each level of density, its rings in the unit square. */
export function densityContours({ size, values }: NodeMap['density']): number[][][][] {
  const side = size + 2 * RIM;
  const grid = range(side * side).map((i) => {
    const [column, row] = [(i % side) - RIM, Math.floor(i / side) - RIM];
    const [x, y] = [clamp(column, 0, size - 1), clamp(row, 0, size - 1)];
    return (values[y * size + x] ?? 0) * Math.max(0, 1 - Math.hypot(column - x, row - y) / RIM);
  });
  // Closer together at the low end, where the small groups are.
  const levels = range(1, 7).map((level) => (level / 7) ** 1.5);
  const shapes = contours().size([side, side]).thresholds(levels)(grid);
  return shapes.map(({ coordinates }) =>
    coordinates.flat().map((ring) => ring.map((point) => point.map((cell) => (cell - RIM) / size))),
  );
}

export function drawDensity(pen: Pen, levels: number[][][][], project: Projection): void {
  for (const rings of levels) {
    filled(pen, { colour: palette.value.faint, opacity: 0.05 }, () => {
      for (const ring of rings) ring.forEach(([x = 0, y = 0], i) => pen[i ? 'lineTo' : 'moveTo'](...project(x, y)));
    });
  }
}
