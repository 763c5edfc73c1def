// How each metric looks, in every view.
import { texturedBackground, TEXTURES, type Texture } from '../lib/textures';
import type { Ink } from '../marks/paths';
import { selected } from './location';
import { metricOrder, SILENT } from './metrics';
import { dark, palette } from './theme';

/** Metrics beyond the hues and textures are grey until highlighted. */
function lookOf(metric: string): { colour: string; texture?: Texture | null } {
  const { hues, other, accent, silent } = palette.value;
  if (metric === SILENT) return { colour: silent };
  const index = metricOrder.value.indexOf(metric);
  const [colour, texture] = [hues[index % hues.length], TEXTURES[Math.floor(index / hues.length)]];
  if (colour && texture !== undefined) return { colour, texture };
  return { colour: selected.metric.value === metric ? accent : other };
}

export const metricColour = (metric: string): string => lookOf(metric).colour;

/** The opacity of a metric's marks, which fade while another is highlighted. */
export function emphasis(metric: string): number {
  return selected.metric.value === null || selected.metric.value === metric ? 1 : dark.value ? 0.45 : 0.35;
}

/** For canvas. */
export function metricInk(metric: string): Ink {
  const { colour, texture } = lookOf(metric);
  return { colour, opacity: emphasis(metric), ...texture };
}

/** For the `background` of an element. */
export function metricBackground(metric: string): string {
  const { colour, texture } = lookOf(metric);
  return texture ? texturedBackground(colour, texture, palette.value.panel) : colour;
}
