import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import type { Axis } from '../api/types';
import { stops, type TimeScale } from '../lib/warp';
import { pointerIn } from './drag';
import { Probe } from './Probe';
import { hideTip, showTip, type Tip } from './Tooltip';

/** The moment pointed at, which every chart over time marks. */
const pointed = signal<number | null>(null);

function Hairline({ scale }: { scale: TimeScale }) {
  const time = pointed.value;
  const inside = time !== null && scale.pieces.some(({ from, to }) => from <= time && time < to);
  return inside ? <div class="hairline" style={{ left: scale.x(time) }} /> : null;
}

interface Props {
  label: string;
  axis: Axis;
  scale: TimeScale;
  gutter: number;
  tip: (time: number) => Tip;
  children?: ComponentChildren;
}

/** Lies over a chart and reads out its values, at the pointer or by the arrow keys. */
export function Cursor({ label, axis, scale, gutter, tip, children }: Props) {
  const times = stops(axis, scale);
  const read = (place: number) => {
    const time = times[place] ?? axis.start;
    return { tip: tip(time), x: scale.x(time), y: 0 };
  };
  const onStep = (place: number | null) => (pointed.value = place === null ? null : (times[place] ?? null));
  const onMove = (event: PointerEvent) => {
    pointed.value = scale.time(pointerIn(event).x);
    showTip(event, event.buttons ? null : tip(pointed.value));
  };
  const onLeave = () => {
    pointed.value = null;
    hideTip();
  };
  return (
    <div class="cursor" style={{ left: gutter }} onPointerMove={onMove} onPointerLeave={onLeave}>
      <Hairline scale={scale} />
      {children}
      <Probe label={label} count={times.length} read={read} onMove={onStep} />
    </div>
  );
}
