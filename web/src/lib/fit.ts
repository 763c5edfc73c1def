import { bounds } from './numbers';

/** Only nearness means anything on the map, so it may be this much wider than true to fill its box. */
const MOST_STRETCH = 1.6;
/** Room for the density around the outer nodes, as a share of the unit square. */
const HALO = 0.085;

export type Projection = (x: number, y: number) => [x: number, y: number];

/** Centres points of the unit square in a box, turned so that their longer side lies along the box's. */
export function fitPoints(points: { x: number; y: number }[], width: number, height: number): Projection {
  const side = (values: number[]) => {
    const [low, high] = bounds(values);
    return { centre: (low + high) / 2, length: high - low + 2 * HALO };
  };
  const [alongX, alongY] = [side(points.map(({ x }) => x)), side(points.map(({ y }) => y))];
  const turned = alongX.length < alongY.length === width > height;
  const [across, down] = turned ? [alongY, alongX] : [alongX, alongY];
  const most = MOST_STRETCH * Math.min(width / across.length, height / down.length);
  const [wide, tall] = [Math.min(most, width / across.length), Math.min(most, height / down.length)];
  return (x, y) => [
    width / 2 + wide * ((turned ? y : x) - across.centre),
    height / 2 + tall * ((turned ? x : y) - down.centre),
  ];
}
