import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import type { TimeScale } from '../lib/warp';
import { pointerIn } from './drag';
import { hideTip, showTip, type Tip } from './Tooltip';

/** The moment pointed at, which every chart over time marks. */
const pointed = signal<number | null>(null);

function Hairline({ scale }: { scale: TimeScale }) {
  const time = pointed.value;
  const inside = time !== null && scale.pieces.some(({ from, to }) => from <= time && time < to);
  return inside ? <div class="hairline" style={{ left: scale.x(time) }} /> : null;
}

interface Props {
  scale: TimeScale;
  gutter: number;
  tip: (time: number) => Tip | null;
  children?: ComponentChildren;
}

/** Lies over a chart and reads out its values. */
export function Cursor({ scale, gutter, tip, children }: Props) {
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
    </div>
  );
}
