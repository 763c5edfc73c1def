import type { Calendar } from '../../api/types';
import { longestRow, startingRow } from '../../lib/calendar';
import { bounds } from '../../lib/numbers';
import { formatDuration, formatSpan, pointSpan } from '../../lib/time';
import { formatValue } from '../../lib/units';
import { pixelRounder, type Pen } from '../../marks/paths';
import { palette } from '../../state/theme';
import { Canvas } from '../../ui/Canvas';
import { Slider } from '../../ui/controls';
import { pointerIn } from '../../ui/drag';
import { showTip } from '../../ui/Tooltip';
import { useStateOf } from '../../ui/useStateOf';
import { Zoomable } from '../../ui/Zoomable';

/** A node's scores, wrapped into rows. At the right row length, a period lines up into columns. */
export function CalendarPlot({ calendar, node }: { calendar: Calendar; node: string }) {
  const subject = [node, calendar.start, calendar.width, calendar.count].join();
  const [chosen, setChosen] = useStateOf<number | null>(subject, null);
  const columns = Math.min(chosen ?? startingRow(calendar), longestRow(calendar));
  const [, highest] = bounds([0, 1], calendar.scores);
  const length = formatDuration(columns * calendar.width);
  return (
    <>
      <Zoomable class="calendar" subject={subject}>
        {({ width, height }, view) => {
          const wide = (view.k * width) / columns;
          const tall = (view.k * height) / Math.ceil(calendar.count / columns);
          const draw = (pen: Pen) => {
            const shade = palette.value.score;
            const round = pixelRounder(pen);
            const gap = Math.min(wide, tall) >= 5 ? 1 : 0;
            const x = (column: number) => round(view.x + column * wide);
            const y = (row: number) => round(view.y + row * tall);
            calendar.scores.forEach((score, i) => {
              if (score === null) return;
              const [column, row] = [i % columns, Math.floor(i / columns)];
              pen.fillStyle = shade(score / highest);
              pen.fillRect(x(column), y(row), x(column + 1) - x(column) - gap || 1, y(row + 1) - y(row) - gap || 1);
            });
          };
          const onMove = (event: PointerEvent) => {
            const { x, y } = pointerIn(event);
            const i = Math.floor((y - view.y) / tall) * columns + Math.floor((x - view.x) / wide);
            const rows = [{ label: 'Summed cell score', value: formatValue(calendar.scores[i]) }];
            showTip(event, i >= 0 && i < calendar.count ? { title: formatSpan(pointSpan(calendar, i)), rows } : null);
          };
          return (
            <div onPointerMove={onMove}>
              <Canvas {...{ width, height, draw }} label={`Scores of ${node} in rows of ${length}`} />
            </div>
          );
        }}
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
