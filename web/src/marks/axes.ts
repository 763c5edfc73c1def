import { ticks } from 'd3-array';
import type { ScaleLinear } from 'd3-scale';
import type { Span } from '../api/types';
import { spacedTicks } from '../lib/time';
import { displayUnit, type Scaled } from '../lib/units';
import type { TimeScale } from '../lib/warp';
import { palette } from '../state/theme';
import { filled, type Pen } from './paths';

export const AXIS_HEIGHT = 20;
const LABEL_WIDTH = 48;

export function drawText(
  pen: Pen,
  text: string,
  x: number,
  y: number,
  align: CanvasTextAlign = 'center',
  colour = palette.value.faint,
): void {
  pen.font = `11px ${palette.value.font}`;
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.textBaseline = 'middle';
  pen.fillText(text, x, y);
}

export function drawRule(pen: Pen, x: number, y: number, width: number, height: number): void {
  pen.fillStyle = palette.value.grid;
  pen.fillRect(Math.round(x), Math.round(y), width, height);
}

/** Labels each piece of the scale at `top`, as densely as its width allows. */
export function drawTimeAxis(pen: Pen, scale: TimeScale, top: number): void {
  const end = scale.pieces.at(-1)?.right ?? 0;
  let free = 14;
  for (const piece of scale.pieces.filter(({ weight }) => weight > 0)) {
    for (const { time, label } of spacedTicks(piece, piece.right - piece.left, LABEL_WIDTH + 8)) {
      const x = scale.x(time);
      if (x < free || x > end - 18) continue;
      drawRule(pen, x, top, 1, 4);
      drawText(pen, label, x, top + 12);
      free = x + LABEL_WIDTH;
    }
  }
}

/** Grid lines at values that are round in the unit shown, labelled left of x = 0. */
export function drawValueAxis(pen: Pen, y: ScaleLinear<number, number>, width: number, metric: Scaled): void {
  const [low = 0, high = 1] = y.domain();
  const { label, factor } = displayUnit(Math.max(-low, high), metric);
  const count = Math.max(2, (y(low) - y(high)) / 44);
  for (const tick of ticks(low / factor, high / factor, count)) {
    drawRule(pen, 0, y(tick * factor), width, 1);
    const text = String(Number(tick.toPrecision(6))).replace('-', '−');
    drawText(pen, tick === 0 ? '0' : text + label, -6, y(tick * factor), 'right');
  }
}

/** Tints the time of an incident. */
export function drawIncidentSpan(pen: Pen, scale: TimeScale, span: Span, height: number): void {
  const left = scale.x(span.from);
  const width = Math.max(2, scale.x(span.to) - left);
  filled(pen, { colour: palette.value.critical, opacity: 0.1 }, () => pen.rect(left, 0, width, height));
  filled(pen, { colour: palette.value.critical }, () => pen.rect(left, 0, width, 2));
}

/** A name on a plate, to the right of x if `side` is 1 and to the left if -1, for where plain text would be lost. */
export function drawTag(pen: Pen, text: string, x: number, y: number, side: number): void {
  pen.font = `11px ${palette.value.font}`;
  const width = side * (pen.measureText(text).width + 10);
  filled(pen, { colour: palette.value.ink }, () => pen.roundRect(x, y - 9, width, 18, 4));
  drawText(pen, text, x + width / 2, y + 0.5, 'center', palette.value.panel);
}
