import { useEffect } from 'preact/hooks';
import type { NodeMap } from '../../api/types';
import { nodeName } from '../../lib/names';
import { plural } from '../../lib/units';
import { selectNode } from '../../state/actions';
import { mapQuery, mapVisible, nodeMap } from '../../state/data';
import { selected } from '../../state/location';
import { reportWidth } from '../../state/widths';
import { Segmented, Swatch } from '../../ui/controls';
import { Gauge } from '../../ui/Measured';
import { Empty, Panel } from '../../ui/Panel';
import { Zoomable } from '../../ui/Zoomable';
import { formatOutlier, MapPlot, outlierColour } from './MapPlot';
import { GUTTER, NodeLines } from './NodeLines';

const OUTLIERS = 8;
const HELP = [
  'Nodes whose metrics moved alike in the chosen time lie close together (t-SNE), and the shading shows where they crowd. The stronger a dot, the less it resembles its neighbours (local outlier factor, from −1 to 1).',
  'A fan has an arc for each metric, as long as its mean, split clockwise into stretches of time that are paler when lower. Zoom in, with Ctrl and the wheel, for more fans.',
];

function Outliers({ map }: { map: NodeMap }) {
  const oddest = [...map.nodes].sort((a, b) => b.lof - a.lof).slice(0, OUTLIERS);
  return (
    <div class="outliers" role="group" aria-label="Least like their neighbours">
      <span class="faint">Least like their neighbours</span>
      {oddest.map((node) => (
        <button
          class="quiet line"
          aria-pressed={selected.node.value === node.node}
          onClick={() => selectNode(node.node)}
        >
          <Swatch colour={outlierColour(node)} />
          <span class="clip grow">{nodeName(node.node)}</span>
          <span class="faint">{formatOutlier(node)}</span>
        </button>
      ))}
    </div>
  );
}

export function MapView() {
  const map = nodeMap.data.value;
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => (mapVisible.value = !!entries.at(-1)?.isIntersecting));
    const panel = document.getElementById('map');
    if (panel) observer.observe(panel);
    return () => observer.disconnect();
  }, []);
  return (
    <Panel
      id="map"
      title="Cluster map"
      subtitle={map && `${plural(map.nodes.length, 'node')} by likeness`}
      help={HELP}
      source={nodeMap}
      tools={<Segmented field="glyphs" label="Glyphs" options={{ dots: 'Dots', fans: 'Fans' }} />}
    >
      <Gauge class="map-width" onWidth={(width) => reportWidth('mapLines', width - GUTTER)} />
      {map?.nodes.length === 0 && <Empty title="Nothing to map">{map.note ?? 'Choose a wider time or place.'}</Empty>}
      {!!map?.nodes.length && (
        <div class="map-body">
          <Zoomable class="map-plot" subject={JSON.stringify(mapQuery.value)}>
            {(size, view) => <MapPlot {...{ map, size, view }} />}
          </Zoomable>
          <Outliers map={map} />
          <NodeLines />
          {map.note && <p class="note faint">{map.note}</p>}
        </div>
      )}
    </Panel>
  );
}
