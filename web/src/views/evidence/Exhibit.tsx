import { useState } from 'preact/hooks';
import type * as api from '../../api/types';
import { extremes } from '../../lib/horizon';
import { capitalise } from '../../lib/names';
import { bounds, spread } from '../../lib/numbers';
import { formatDuration } from '../../lib/time';
import { formatValue } from '../../lib/units';
import { drawBand, drawLine, type Pen, type Scale } from '../../marks/paths';
import { metricBackground, metricColour } from '../../state/inks';
import { metricLabel } from '../../state/metrics';
import { palette } from '../../state/theme';
import { Chart } from './Chart';

const PARTS = ['trend', 'season', 'residual'] as const;

interface Props {
  evidence: api.Evidence;
  exhibit: api.Exhibit;
}

function Comparison({ evidence, exhibit }: Props) {
  const [withPeers, setWithPeers] = useState(true);
  const { expected, expected_low, expected_high } = exhibit;
  const peers = withPeers ? exhibit.peers : null;
  const colour = metricColour(exhibit.metric);
  const values = extremes(exhibit);
  const worst = evidence.incident.metrics.find(({ metric }) => metric === exhibit.metric);

  // The bands may be cut off: they must not flatten the node's own line.
  const [low, high] = bounds(values, expected);
  const [least, most] = bounds(values, expected_low, expected_high, peers?.low ?? [], peers?.high ?? []);
  const floor = Math.max(least, low - (high - low) / 2, low >= 0 ? 0 : -Infinity);
  const domain: [number, number] = [floor, Math.min(most, high + (high - low) / 2)];

  const draw = (pen: Pen, xs: number[], y: Scale) => {
    const { faint, ink } = palette.value;
    if (peers) {
      drawBand(pen, xs, peers.low, peers.high, y, { colour: faint, opacity: 0.16 });
      drawLine(pen, xs, peers.median, y, { colour: faint, opacity: 0.55 });
    }
    drawBand(pen, xs, expected_low, expected_high, y, { colour, opacity: 0.18 });
    drawLine(pen, xs, expected, y, { colour: ink, opacity: 0.7, dash: [3, 3] });
    drawLine(pen, xs, values, y, { colour, width: 1.5 });
  };
  const rows = (i: number) => {
    const at = (list: api.Values) => formatValue(list[i], exhibit);
    return [
      { label: metricLabel(exhibit.metric), value: at(values), colour: metricBackground(exhibit.metric), strong: true },
      { label: 'Expected', value: at(expected) },
      { label: 'Expected band', value: `${at(expected_low)} to ${at(expected_high)}` },
      ...(peers ? [{ label: 'Most peers', value: `${at(peers.low)} to ${at(peers.high)}` }] : []),
    ];
  };
  return (
    <figure class="comparison">
      <figcaption style={{ '--hue': colour }}>
        <span class="key actual">This node</span>
        <span class="key expected">Expected{worst && `: ${formatValue(worst.expected, worst)}`}</span>
        {exhibit.peers ? (
          <label>
            <span class="key peers">Peers, 10th to 90th percentile</span>
            <input type="checkbox" checked={withPeers} onChange={() => setWithPeers(!withPeers)} />
          </label>
        ) : (
          <span>Too few peers to compare</span>
        )}
      </figcaption>
      <Chart
        label={`${exhibit.metric} against what was expected`}
        metric={exhibit}
        timeAxis
        {...{ evidence, domain, draw, rows }}
      />
    </figure>
  );
}

function Split({ evidence, exhibit }: Props) {
  const { split } = exhibit;
  const rows = (i: number) =>
    PARTS.map((part) => ({ label: capitalise(part), value: formatValue(split[part][i], exhibit) }));
  // One scale for all three, so that the part which holds the anomaly is the one that moves.
  const reach = Math.max(...PARTS.map((part) => spread(split[part]))) || 1;
  return (
    <div class="split">
      {PARTS.map((part) => {
        const [low, high] = bounds(split[part]);
        const bottom = low >= 0 && part === 'trend' ? Math.max(0, (low + high - reach) / 2) : (low + high - reach) / 2;
        return (
          <figure>
            <figcaption>
              {capitalise(part)}
              {part === 'season' &&
                (split.period ? `, every ${formatDuration(split.period * evidence.width)}` : ': none found')}
            </figcaption>
            <Chart
              label={`The ${part} of ${exhibit.metric}`}
              metric={exhibit}
              domain={[bottom, bottom + reach]}
              timeAxis={part === 'residual'}
              draw={(pen, xs, y) =>
                drawLine(pen, xs, split[part], y, { colour: metricColour(exhibit.metric), width: 1.25 })
              }
              {...{ evidence, rows }}
            />
          </figure>
        );
      })}
    </div>
  );
}

/** One metric of an incident: against its forecast and its peers, and taken apart. */
export function Exhibit(props: Props) {
  return (
    <div class="exhibit">
      <Comparison {...props} />
      <Split {...props} />
    </div>
  );
}
