import { TILE } from '../lib/textures';
import { palette } from '../state/theme';

const patterns = new Map<string, CanvasPattern | null>();

/** A fill that cuts a texture's hatch into what lies below. */
export function hatchFill(pen: CanvasRenderingContext2D, hatch: string): CanvasPattern | string {
  const { panel } = palette.value;
  const key = panel + hatch;
  if (!patterns.has(key)) {
    const tile = Object.assign(document.createElement('canvas'), { width: TILE, height: TILE });
    const tilePen = tile.getContext('2d');
    if (tilePen) tilePen.fillStyle = panel;
    tilePen?.fill(new Path2D(hatch));
    patterns.set(key, pen.createPattern(tile, 'repeat'));
  }
  return patterns.get(key) ?? 'transparent';
}
