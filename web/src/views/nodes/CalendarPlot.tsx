import type { Calendar } from '../../api/types';
import { longestRow, startingRow } from '../../lib/calendar';
import { bounds, clamp } from '../../lib/numbers';
import { formatDuration, formatSpan, pointSpan } from '../../lib/time';
import { formatValue } from '../../lib/units';
import type { View } from '../../lib/zoom';
import { pixelRounder, type Pen } from '../../marks/paths';
import { narrowed } from '../../state/data';
import { palette } from '../../state/theme';
import { Canvas } from '../../ui/Canvas';
import { Slider } from '../../ui/controls';
import { pointerIn } from '../../ui/drag';
import type { Size } from '../../ui/Measured';
import { Probe } from '../../ui/Probe';
import { showTip } from '../../ui/Tooltip';
import { useStateOf } from '../../ui/useStateOf';
import { Zoomable } from '../../ui/Zoomable';

interface CellsProps {
  calendar: Calendar;
  node: string;
  columns: number;
  size: Size;
  view: View;
  panBy: (dx: number, dy: number) => void;
}

function Cells({ calendar, node, columns, size, view, panBy }: CellsProps) {
  const width = (view.k * size.width) / columns;
  const height = (view.k * size.height) / Math.ceil(calendar.count / columns);
  const cell = (i: number) => ({
    left: view.x + (i % columns) * width,
    top: view.y + Math.floor(i / columns) * height,
  });
  const tip = (i: number) => ({
    title: formatSpan(pointSpan(calendar, i)),
    rows: [{ label: 'Summed cell score', value: formatValue(calendar.scores[i]) }],
  });

  const draw = (pen: Pen) => {
    const [, highest] = bounds([0, 1], calendar.scores);
    const shade = palette.value.score;
    const round = pixelRounder(pen);
    const gap = Math.min(width, height) >= 5 ? 1 : 0;
    const x = (column: number) => round(view.x + column * width);
    const y = (row: number) => round(view.y + row * height);
    calendar.scores.forEach((score, i) => {
      if (score === null) return;
      const column = i % columns;
      const row = (i - column) / columns;
      pen.fillStyle = shade(score / highest);
      pen.fillRect(x(column), y(row), x(column + 1) - x(column) - gap || 1, y(row + 1) - y(row) - gap || 1);
    });
  };
  const onPoint = (event: PointerEvent) => {
    const { x, y } = pointerIn(event);
    const i = Math.floor((y - view.y) / height) * columns + Math.floor((x - view.x) / width);
    showTip(event, i >= 0 && i < calendar.count ? tip(i) : null);
  };
  const bringIntoSight = (i: number | null) => {
    if (i === null) return;
    const { left, top } = cell(i);
    panBy(clamp(left, 0, size.width - width) - left, clamp(top, 0, size.height - height) - top);
  };
  return (
    <div onPointerMove={onPoint}>
      <Canvas
        {...size}
        draw={draw}
        label={`Scores of ${node} in rows of ${formatDuration(columns * calendar.width)}`}
      />
      <Probe
        label={`Calendar of ${node}`}
        count={calendar.count}
        columns={columns}
        read={(i) => ({ tip: tip(i), x: cell(i).left + width, y: cell(i).top + height })}
        onMove={bringIntoSight}
        mark={(i) => <div class="probed-cell" style={{ ...cell(i), width, height }} />}
      />
    </div>
  );
}

/** A node's scores, wrapped into rows. At the right row length, a period lines up into columns. */
export function CalendarPlot({ calendar, node }: { calendar: Calendar; node: string }) {
  const subject = [node, calendar.start, calendar.width, narrowed.value?.to].join();
  const [chosen, setChosen] = useStateOf<number | null>(subject, null);
  const columns = Math.min(chosen ?? startingRow(calendar), longestRow(calendar));
  const length = formatDuration(columns * calendar.width);
  return (
    <>
      <Zoomable class="calendar" subject={subject}>
        {(size, view, panBy) => <Cells {...{ calendar, node, columns, size, view, panBy }} />}
      </Zoomable>
      <Slider
        label="Length of a calendar row"
        text={`${columns === calendar.period ? 'Period' : 'Rows'} of ${length}`}
        min={2}
        max={longestRow(calendar)}
        value={columns}
        onInput={setChosen}
      />
    </>
  );
}
