import { computed } from '@preact/signals';
import { useState } from 'preact/hooks';
import type { Places } from '../../api/types';
import { highestCluster, nestedBubbles, rankedBubbles, type Bubble } from '../../lib/bubbles';
import { formatScore, plural } from '../../lib/units';
import { hierarchical, nodes, places } from '../../state/data';
import { fleet } from '../../state/fleet';
import { selected } from '../../state/location';
import { Slider } from '../../ui/controls';
import { Panel } from '../../ui/Panel';
import { Zoomable } from '../../ui/Zoomable';
import { BubbleMark } from './BubbleMark';

const TAB_STOPS = 12;
const HELP = [
  'Each large bubble is a data centre and holds its clusters. A fleet with no such places shows its nodes. The higher the summed score in the chosen time, the earlier, larger and stronger the bubble.',
  'Click one to narrow every view to it, and again to let go. Ctrl and the wheel zoom.',
];

/** Where the selected node lives. */
const home = computed(() => nodes.data.value?.rows.find(({ node }) => node.node === selected.node.value)?.node);

function Bubbles({ data }: { data: Places }) {
  const nested = hierarchical.value;
  const [wanted, setWanted] = useState(nested ? 8 : 30);
  const [percent, setPercent] = useState(0);
  const available = (nested ? data.datacenters : data.nodes).length;
  const count = Math.min(wanted, available);
  const centres = data.datacenters.slice(0, count);
  const threshold = (percent / 100) * (nested ? highestCluster(centres) : (data.nodes[0]?.score ?? 0));
  const worstNodes = data.nodes.slice(0, count).filter(({ score }) => score >= threshold);

  const holding = ({ parent, place }: Bubble) =>
    !!home.value && parent?.name === home.value.datacenter && place.name === home.value.cluster;

  return (
    <>
      <Zoomable class="bubbles">
        {({ width, height }, view) => (
          <svg width={width} height={height} role="group" aria-label="The fleet by score">
            {(nested ? nestedBubbles(centres, threshold, width, height) : rankedBubbles(worstNodes, width, height)).map(
              (bubble, i) => (
                <BubbleMark
                  kind={!nested ? 'node' : bubble.parent ? 'cluster' : 'centre'}
                  holding={holding(bubble)}
                  tabStop={i < TAB_STOPS}
                  {...{ bubble, view }}
                />
              ),
            )}
          </svg>
        )}
      </Zoomable>
      <footer>
        <Slider
          label={nested ? 'Number of data centres' : 'Number of nodes'}
          text={nested ? plural(count, 'centre') : `Worst ${count}`}
          min={1}
          max={available}
          value={count}
          onInput={setWanted}
        />
        <Slider
          label={nested ? 'Least score of a cluster' : 'Least score of a node'}
          text={`Score ≥ ${percent ? formatScore(threshold) : 0}`}
          min={0}
          max={100}
          value={percent}
          onInput={setPercent}
        />
      </footer>
    </>
  );
}

export function FleetView() {
  const data = places.data.value;
  const { nodes = 0, clusters = 1 } = fleet.data.value ?? {};
  const subtitle = plural(nodes, 'node') + (hierarchical.value ? ` in ${plural(clusters, 'cluster')}` : '');
  return (
    <Panel id="fleet" title="Fleet" subtitle={subtitle} help={HELP} source={places}>
      {data && <Bubbles data={data} />}
    </Panel>
  );
}
