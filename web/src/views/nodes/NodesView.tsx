import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatDuration } from '../../lib/time';
import { formatCount } from '../../lib/units';
import { timeScale, type TimeScale } from '../../lib/warp';
import { AXIS_HEIGHT, drawText, drawTimeAxis } from '../../marks/axes';
import { filled, type Pen } from '../../marks/paths';
import { sought, turnPage } from '../../state/actions';
import { nodes } from '../../state/data';
import { selected } from '../../state/location';
import { palette } from '../../state/theme';
import { reportWidth } from '../../state/widths';
import { Canvas } from '../../ui/Canvas';
import { Dropdown, IconButton, Segmented } from '../../ui/controls';
import { Gauge } from '../../ui/Measured';
import { Empty, Panel } from '../../ui/Panel';
import { GUTTER, PerformanceRow } from './PerformanceRow';
import { RankCard } from './RankCard';
import { WarpControls } from './WarpControls';

/** The gap after a node that holds all of the page's score. */
const WIDEST_GAP = 64;
const HELP = [
  'Nodes by their score in the chosen time; a wider gap means a larger drop. A card has a bar for each metric and a calendar of scores. Slide the calendar’s row length until marks line up, and you have found a period.',
  'Beside it are the node’s scores, stacked by metric, and its metrics. In a horizon strip, red rises above the cluster’s mean and blue hangs below it; stronger is further. Hatching means no data.',
  'Drag over a span, then stretch, narrow or collapse it with the buttons, a right-click or its edges. A collapsed span shows maximum, mean and minimum, blurred by how much they varied.',
];

type Page = NonNullable<typeof nodes.data.value>;

function drawPieces(pen: Pen, scale: TimeScale): void {
  drawTimeAxis(pen, scale, 2);
  for (const { from, to, weight, left, right } of scale.pieces.filter((piece) => piece.weight !== 1)) {
    filled(pen, { colour: palette.value.accent, opacity: weight > 1 ? 1 : 0.4 }, () =>
      pen.rect(left, 0, right - left, 3),
    );
    if (weight === 0) drawText(pen, formatDuration(to - from), (left + right) / 2, 14);
  }
}

function Row({ name, gap, children }: { name: string; gap: number; children: ComponentChildren }) {
  const item = useRef<HTMLLIElement>(null);
  const wanted = sought.value === name;
  useLayoutEffect(() => {
    if (!wanted) return;
    item.current?.scrollIntoView({ block: 'nearest' });
    sought.value = null;
  }, [wanted]);
  return (
    <li ref={item} class="node-row" aria-current={selected.node.value === name} style={{ marginTop: gap }}>
      {children}
    </li>
  );
}

function Rows({ page: { rows, span, total }, width }: { page: Page; width: number }) {
  const scale = timeScale(span, Math.max(1, width - GUTTER), selected.warp.value);
  const highest = rows[0]?.node.score || 1;
  return (
    <>
      <div class="ruler">
        <WarpControls />
        <div class="axis">
          <Canvas
            width={width}
            height={AXIS_HEIGHT + 2}
            gutter={GUTTER}
            label="Time axis"
            draw={(pen) => drawPieces(pen, scale)}
          />
        </div>
      </div>
      <ol>
        {rows.map((row, i) => {
          const drop = (rows[i - 1] ?? row).node.score - row.node.score;
          return (
            <Row name={row.node.node} gap={Math.round((WIDEST_GAP * drop) / highest)}>
              <RankCard row={row} total={total} />
              <span class="connector" />
              <PerformanceRow series={row.series} {...{ scale, width }} />
            </Row>
          );
        })}
      </ol>
    </>
  );
}

function Tools({ page }: { page: Page | null }) {
  const last = page ? page.offset + page.rows.length : 0;
  return (
    <>
      {selected.mode.value === 'horizon' && (
        <Dropdown
          field="strips"
          label="Metrics for each node"
          options={{ 6: 'Top 6 metrics', 12: 'Top 12 metrics', 40: 'Top 40 metrics' }}
        />
      )}
      <Segmented field="mode" label="Mode" options={{ horizon: 'Horizon', lines: 'Lines', pca: 'PCA' }} />
      <IconButton icon="left" label="Previous nodes" disabled={!page?.offset} onClick={() => turnPage(-1)} />
      <IconButton icon="right" label="Next nodes" disabled={!page || last >= page.total} onClick={() => turnPage(1)} />
    </>
  );
}

export function NodesView() {
  const page = nodes.data.value;
  const [width, setWidth] = useState(0);
  const onWidth = (pixels: number) => {
    setWidth(pixels);
    reportWidth('rows', pixels - GUTTER);
  };
  const subtitle =
    !!page?.rows.length &&
    `${formatCount(page.offset + 1)}–${formatCount(page.offset + page.rows.length)} of ${formatCount(page.total)}, worst first`;
  return (
    <Panel id="nodes" title="Nodes" subtitle={subtitle} help={HELP} source={nodes} tools={<Tools page={page} />}>
      <Gauge class="row-width" onWidth={onWidth} />
      {page &&
        (page.rows.length ? (
          <Rows {...{ page, width }} />
        ) : (
          <Empty title="No nodes here">Choose another place or page.</Empty>
        ))}
    </Panel>
  );
}
