import { least } from 'd3-array';
import { useMemo } from 'preact/hooks';
import type { MapNode, NodeMap } from '../../api/types';
import { fitPoints, type Projection } from '../../lib/fit';
import { abridge } from '../../lib/names';
import { clamp } from '../../lib/numbers';
import { formatScore } from '../../lib/units';
import type { View } from '../../lib/zoom';
import { drawTag } from '../../marks/axes';
import { densityContours, drawDensity } from '../../marks/density';
import { drawFan } from '../../marks/fan';
import { drawDot, type Pen } from '../../marks/paths';
import { selectNode } from '../../state/actions';
import { metricInk } from '../../state/inks';
import { selected } from '../../state/location';
import { palette } from '../../state/theme';
import { Canvas } from '../../ui/Canvas';
import { pointerIn } from '../../ui/drag';
import type { Size } from '../../ui/Measured';
import { showTip } from '../../ui/Tooltip';

const REACH = 16;
const FAN_RADIUS = 23;

export const outlierColour = ({ lof }: MapNode): string => palette.value.score(0.4 + (0.6 * (lof + 1)) / 2);
export const formatOutlier = ({ lof }: MapNode): string => lof.toFixed(2).replace('-', '−');

export function MapPlot({ map, size: { width, height }, view }: { map: NodeMap; size: Size; view: View }) {
  const shapes = useMemo(() => densityContours(map.density), [map]);
  const fitted = fitPoints(map.nodes, view.k * width, view.k * height);
  const project: Projection = (...point) => {
    const [x, y] = fitted(...point);
    return [view.x + x, view.y + y];
  };
  const dots = map.nodes
    .map((node) => {
      const [x, y] = project(node.x, node.y);
      return { node, x, y };
    })
    .filter((dot) => dot.x > -REACH && dot.x < width + REACH && dot.y > -REACH && dot.y < height + REACH)
    .sort((a, b) => a.node.lof - b.node.lof);
  type Dot = (typeof dots)[number];
  const distance = (a: { x: number; y: number }, b: Dot) => Math.hypot(a.x - b.x, a.y - b.y);

  const draw = (pen: Pen) => {
    const { ring, panel } = palette.value;

    drawDensity(pen, shapes, project);
    const r = clamp(70 / Math.sqrt(dots.length), 2, 5);
    const chosen = dots.find(({ node }) => node.node === selected.node.value);
    for (const dot of dots) drawDot(pen, dot.x, dot.y, r, outlierColour(dot.node), panel, 0.5);

    // Fans go to the oddest nodes first, wherever there is room; zooming in makes more.
    const fanned: Dot[] = [];
    const inks = map.metrics.map(metricInk);
    for (const dot of selected.glyphs.value === 'fans' ? [...dots, ...(chosen ? [chosen] : [])].reverse() : []) {
      if (fanned.some((placed) => distance(dot, placed) < 1.7 * FAN_RADIUS)) continue;
      fanned.push(dot);
      drawFan(pen, dot.x, dot.y, FAN_RADIUS, dot.node.fan, inks);
      drawDot(pen, dot.x, dot.y, 3.5, outlierColour(dot.node), panel);
    }
    if (!chosen) return;
    const reach = fanned.length ? FAN_RADIUS + 2 : r + 4;
    const side = chosen.x > width / 2 ? -1 : 1;
    drawDot(pen, chosen.x, chosen.y, reach, null, ring, 2.5);
    drawTag(pen, abridge(chosen.node.node, 160), chosen.x + side * (reach + 4), chosen.y, side);
  };

  const nodeAt = (event: MouseEvent) => {
    const pointer = pointerIn(event);
    const nearest = least(dots, (dot) => distance(pointer, dot));
    return nearest && distance(pointer, nearest) <= REACH ? nearest.node : null;
  };
  const onMove = (event: PointerEvent) => {
    const node = nodeAt(event);
    showTip(
      event,
      node && {
        title: `Node ${node.node}`,
        rows: [
          { label: 'Outlier factor', value: formatOutlier(node) },
          { label: 'Score', value: formatScore(node.score) },
        ],
      },
    );
  };
  return (
    <div onPointerMove={onMove} onClick={(event) => selectNode(nodeAt(event)?.node ?? null)}>
      <Canvas {...{ width, height, draw }} label={`${map.nodes.length} nodes, placed near those that behave alike`} />
    </div>
  );
}
