import { max } from 'd3-array';
import { packEnclose, packSiblings } from 'd3-hierarchy';
import type { Place, Places } from '../api/types';
import { flow, type Circle } from './flow';

export interface Bubble extends Circle {
  place: Place;
  /** Its score against the highest of its kind, from 0 to 1. */
  heat: number;
  /** The data centre that a cluster lies in. */
  parent?: Place;
}

export const CAPTION = 16;

const peak = (places: Place[]) => max(places, ({ score }) => score) || 1;

/** Area follows score, but the calmest stay large enough to click. */
const radius = (place: Place, highest: number, least: number) => Math.max(least, Math.sqrt(place.score / highest));

/** Bubbles in the order given, row by row. */
export function rankedBubbles(places: Place[], width: number, height: number, caption = 0): Bubble[] {
  const highest = peak(places);
  const sizes = places.map((place) => radius(place, highest, caption || places.length < 10 ? 0.45 : 0.25));
  const circles = flow(sizes, width, height, caption);
  return places.map((place, i) => ({ x: 0, y: 0, r: 0, ...circles[i], place, heat: place.score / highest }));
}

export const highestCluster = (centres: Places['datacenters']): number =>
  peak(centres.flatMap(({ clusters }) => clusters));

/** Each data centre, followed by those of its clusters that score at least `threshold`. */
export function nestedBubbles(
  centres: Places['datacenters'],
  threshold: number,
  width: number,
  height: number,
): Bubble[] {
  const highest = highestCluster(centres);
  return rankedBubbles(centres, width, height, CAPTION).flatMap((outer, i) => {
    const clusters = centres[i]?.clusters ?? [];
    const own = peak(clusters);
    // All are packed before any is left out, so that the slider does not shuffle the rest.
    const packed = packSiblings(clusters.map((place) => ({ place, r: radius(place, own, 0.6) })));
    const fit = (0.94 * outer.r) / (packed.length ? packEnclose(packed).r : 1);
    const inner = packed
      .filter(({ place }) => place.score >= threshold)
      .map(({ place, x, y, r }) => ({
        place,
        parent: outer.place,
        heat: place.score / highest,
        x: outer.x + x * fit,
        y: outer.y + y * fit,
        r: r * fit * 0.95,
      }));
    return [outer, ...inner];
  });
}
