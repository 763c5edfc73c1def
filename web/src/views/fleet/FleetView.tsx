import { computed } from '@preact/signals';
import type { Places } from '../../api/types';
import {
  CROWD,
  highestCluster,
  nestedBubbles,
  openedBubbles,
  rankedBubbles,
  worstPlaces,
  type Bubble,
} from '../../lib/bubbles';
import { formatScore, plural } from '../../lib/units';
import { selectPlace } from '../../state/actions';
import { hierarchical, nodes, places } from '../../state/data';
import { fleet } from '../../state/fleet';
import { selected } from '../../state/location';
import { IconButton, Slider } from '../../ui/controls';
import { Panel } from '../../ui/Panel';
import { useStateOf } from '../../ui/useStateOf';
import { Zoomable } from '../../ui/Zoomable';
import { BubbleMark, type Kind } from './BubbleMark';

const TAB_STOPS = 12;
const HELP = [
  'Each large bubble is a data centre and holds its clusters. A fleet with no such places shows its nodes. The higher the summed score in the chosen time, the earlier, larger and stronger the bubble.',
  'Click one to narrow every view to it, and again to let go. A data centre with many clusters shows only the worst, and opens when clicked. Ctrl and the wheel zoom.',
];

/** Where the selected node lives. */
const home = computed(() => nodes.data.value?.rows.find(({ node }) => node.node === selected.node.value)?.node);

/** The selected data centre, if it has too many clusters to show among the others. */
const opened = computed(() =>
  places.data.value?.datacenters.find(
    ({ name, clusters }) => name === selected.datacenter.value && clusters.length > CROWD,
  ),
);

const LEVELS = {
  centre: { nouns: 'data centres', scored: 'cluster', shown: 8 },
  cluster: { nouns: 'clusters', scored: 'cluster', shown: 8 },
  node: { nouns: 'nodes', scored: 'node', shown: 30 },
};

function Bubbles({ data }: { data: Places }) {
  const centre = opened.value;
  const level: Kind = centre ? 'cluster' : hierarchical.value ? 'centre' : 'node';
  const [wanted, setWanted] = useStateOf(level, LEVELS[level].shown);
  const [percent, setPercent] = useStateOf(level, 0);
  const ranked = centre?.clusters ?? (level === 'centre' ? data.datacenters : data.nodes);
  const count = Math.min(wanted, ranked.length);
  const centres = data.datacenters.slice(0, count);
  const threshold = (percent / 100) * (level === 'centre' ? highestCluster(centres) : (ranked[0]?.score ?? 0));
  const worst = worstPlaces(ranked, count, centre && (selected.cluster.value ?? home.value?.cluster)).filter(
    ({ score }) => score >= threshold,
  );

  const layOut = (width: number, height: number) => {
    if (centre) return openedBubbles(centre, worst, width, height);
    if (level === 'node') return rankedBubbles(worst, width, height);
    return nestedBubbles(centres, threshold, width, height, home.value);
  };
  const holding = ({ parent, place }: Bubble) =>
    !!home.value && parent?.name === home.value.datacenter && place.name === home.value.cluster;

  return (
    <>
      <Zoomable class="bubbles" subject={level}>
        {({ width, height }, view) => (
          <svg width={width} height={height} role="group" aria-label="The fleet by score">
            {layOut(width, height).map((bubble, i) => (
              <BubbleMark
                kind={bubble.parent ? 'cluster' : level}
                holding={holding(bubble)}
                opened={!!centre}
                tabStop={i < TAB_STOPS}
                {...{ bubble, view }}
              />
            ))}
          </svg>
        )}
      </Zoomable>
      <footer>
        <Slider
          label={`Number of ${LEVELS[level].nouns}`}
          text={level === 'centre' ? plural(count, 'centre') : `Worst ${count}`}
          min={1}
          max={ranked.length}
          value={count}
          onInput={setWanted}
        />
        <Slider
          label={`Least score of a ${LEVELS[level].scored}`}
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
  const [data, centre] = [places.data.value, opened.value];
  const { nodes = 0, clusters = 1, datacenters = 1 } = fleet.data.value ?? {};
  const within =
    clusters > CROWD * datacenters && datacenters > 1 ? plural(datacenters, 'centre') : plural(clusters, 'cluster');
  const subtitle = centre
    ? plural(centre.nodes, 'node') + (centre.name && ` in ${centre.name}`)
    : plural(nodes, 'node') + (hierarchical.value ? ` in ${within}` : '');
  const back = centre && <IconButton icon="left" label="All data centres" onClick={() => selectPlace(null, null)} />;
  return (
    <Panel id="fleet" title="Fleet" subtitle={subtitle} help={HELP} source={places} tools={back}>
      {data && <Bubbles data={data} />}
    </Panel>
  );
}
