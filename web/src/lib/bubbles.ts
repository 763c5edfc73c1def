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
  /** A data centre that is drawn around its clusters, with its name below. */
  hollow?: boolean;
}

export const CAPTION = 16;
/** More data centres than this are too small to show their clusters. */
const MOST_HOLLOW = 24;
/** A data centre with more clusters than this shows only the worst, until it is opened. */
export const CROWD = 12;
/** The pixels of a data centre's radius that leave a cluster large enough to click. */
const CLUSTER_ROOM = 10;

const peak = (places: Place[]) => max(places, ({ score }) => score) || 1;

/** Area follows score, but the calmest stay large enough to click. */
const radius = (place: Place, highest: number, least: number) => Math.max(least, Math.sqrt(place.score / highest));

/** Bubbles in the order given, row by row. */
export function rankedBubbles(
  places: Place[],
  width: number,
  height: number,
  caption = 0,
  least = caption || places.length < 10 ? 0.45 : 0.25,
): Bubble[] {
  const highest = peak(places);
  const sizes = places.map((place) => radius(place, highest, least));
  const circles = flow(sizes, width, height, caption);
  return places.map((place, i) => ({ x: 0, y: 0, r: 0, ...circles[i], place, heat: place.score / highest }));
}

export const highestCluster = (centres: Places['datacenters']): number =>
  peak(centres.flatMap(({ clusters }) => clusters));

/** The first `count`, and the wanted one in place of the last if it comes later. */
export function worstPlaces(places: Place[], count: number, wanted?: string | null): Place[] {
  const beyond = places.slice(count).find(({ name }) => name === wanted);
  return beyond ? [...places.slice(0, count - 1), beyond] : places.slice(0, count);
}

/** The clusters of one data centre, each with room for its name. */
export const openedBubbles = (centre: Place, clusters: Place[], width: number, height: number): Bubble[] =>
  rankedBubbles(clusters, width, height, 0, 0.8).map((bubble) => ({ ...bubble, parent: centre }));

/** Each data centre, followed by those of its clusters that fit and score at least `threshold`. */
export function nestedBubbles(
  centres: Places['datacenters'],
  threshold: number,
  width: number,
  height: number,
  home?: { datacenter: string; cluster: string },
): Bubble[] {
  if (centres.length > MOST_HOLLOW) {
    return rankedBubbles(centres, width, height, 0, 0.45).filter((_, i) =>
      centres[i]?.clusters.some(({ score }) => score >= threshold),
    );
  }
  const highest = highestCluster(centres);
  return rankedBubbles(centres, width, height, CAPTION).flatMap((outer, i) => {
    const all = centres[i]?.clusters ?? [];
    const room = all.length > CROWD ? Math.max(1, Math.floor((outer.r / CLUSTER_ROOM) ** 2)) : CROWD;
    const clusters = worstPlaces(all, room, home?.datacenter === outer.place.name ? home.cluster : null);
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
    return [{ ...outer, hollow: true }, ...inner];
  });
}
