import type { RankedNode } from '../../api/types';
import { nodeName, placeName } from '../../lib/names';
import { formatScore } from '../../lib/units';
import { openIncident, selectNode } from '../../state/actions';
import type { NodeRow } from '../../state/data';
import { selected } from '../../state/location';
import { metricLabel } from '../../state/metrics';
import { emphasis, metricBackground } from '../../state/inks';
import { IconButton } from '../../ui/controls';
import { hideTip, showTip } from '../../ui/Tooltip';
import { useStateOf } from '../../ui/useStateOf';
import { CalendarPlot } from './CalendarPlot';

function MetricBars({ node, onClick }: { node: RankedNode; onClick: () => void }) {
  const highest = node.metrics[0]?.score || 1;
  const rows = node.metrics.slice(0, 10).map(({ metric, score }) => ({
    label: metricLabel(metric),
    value: formatScore(score),
    colour: metricBackground(metric),
  }));
  return (
    <div
      class="metric-bars"
      role="img"
      aria-label={`Score by metric: ${rows.map(({ label, value }) => `${label} ${value}`).join(', ')}`}
      onClick={onClick}
      onPointerMove={(event) => showTip(event, { title: 'Score by metric', rows })}
      onPointerLeave={hideTip}
    >
      {node.metrics.map(({ metric, score }) => (
        <span
          style={{
            height: `${(100 * score) / highest}%`,
            background: metricBackground(metric),
            opacity: emphasis(metric),
          }}
        />
      ))}
    </div>
  );
}

function Details({ node, total }: { node: RankedNode; total: number }) {
  const { worst } = node;
  const facts = [
    ['Rank', `${node.rank} of ${total}`],
    ['Place', placeName(node)],
    ['Incidents', String(node.incidents)],
    ['Critical', String(node.critical)],
  ];
  return (
    <div class="face details">
      {facts.map(
        ([term, text]) =>
          text && (
            <p class="line">
              <span class="faint grow">{term}</span>
              <span class="clip">{text}</span>
            </p>
          ),
      )}
      {worst && (
        <button class="link sentence" title="Open its worst incident" onClick={() => openIncident(worst)}>
          {worst.summary}
        </button>
      )}
    </div>
  );
}

export function RankCard({ row: { node, calendar }, total }: { row: NodeRow; total: number }) {
  const [flips, setFlips] = useStateOf(node.node, 0);
  const chosen = selected.node.value === node.node;
  const flip = () => setFlips(flips + 1);
  return (
    <div class={flips ? 'card flipped' : 'card'}>
      <div class="line">
        <span class="rank">{node.rank}</span>
        <button
          class="name clip grow"
          title={node.node}
          aria-pressed={chosen}
          onClick={() => selectNode(chosen ? null : node.node)}
        >
          {nodeName(node.node)}
        </button>
        <span class="faint score" title="Score">
          {/* A long rank would crowd out the name. */}
          {node.rank < 1000 && 'score '}
          <b>{formatScore(node.score)}</b>
        </span>
        <IconButton icon="flip" label="Flip the card" onClick={flip} />
      </div>
      {flips % 2 ? (
        <Details key="back" node={node} total={total} />
      ) : (
        <div key="front" class="face">
          <MetricBars node={node} onClick={flip} />
          <CalendarPlot calendar={calendar} node={node.node} />
        </div>
      )}
    </div>
  );
}
