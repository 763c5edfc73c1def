import { useState } from 'preact/hooks';
import type { Span } from '../api/types';
import { gripAt, pull, type Extent, type Grip } from '../lib/brush';
import { formatSpan } from '../lib/time';
import type { TimeScale } from '../lib/warp';
import { drag, pointerIn } from './drag';

const KEY_STEP = 20;

interface Props {
  label: string;
  scale: TimeScale;
  span: Span | null;
  /** Seconds that the brush is rounded to, which a key must therefore move it by at least. */
  grain: number;
  onBrush: (span: Span | null) => void;
  /** Takes over a drag of the brush's edge, with the share of the width that the brush then has. */
  onResize?: (share: number) => void;
  /** Takes over a click, which otherwise clears the brush. */
  onPick?: (time: number) => void;
  /** For a view that has keys of its own for this. */
  pointerOnly?: boolean;
}

/** Chooses a span of time by dragging, or with the arrow keys. */
export function Brush({ label, scale, span, grain, onBrush, onResize, onPick, pointerOnly }: Props) {
  const [live, setLive] = useState<Extent | null>(null);
  const width = scale.pieces.at(-1)?.right ?? 0;
  const settled: Extent | null = span && [scale.x(span.from), scale.x(span.to)];
  const commit = ([left, right]: Extent, grip: Grip) => {
    if (onResize && (grip === 'left' || grip === 'right')) onResize((right - left) / width);
    else onBrush({ from: scale.time(left), to: scale.time(right) });
  };

  const onPress = (event: PointerEvent) => {
    const { x } = pointerIn(event);
    const grip = gripAt(settled, x);
    const start: Extent = settled && grip !== 'new' ? settled : [x, x];
    let extent = start;
    const finish = (moved: boolean) => {
      setLive(null);
      if (moved) commit(extent, grip);
      else if (grip === 'new' && !span) onPick?.(scale.time(x));
      else if (grip === 'new') onBrush(null);
    };
    drag(event, (dx) => setLive((extent = pull(start, grip, dx, width))), finish);
  };

  const onKey = (event: KeyboardEvent) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (event.key === 'Escape' && span) onBrush(null);
    else if (!way || event.altKey) return;
    else if (!settled) commit([0.4 * width, 0.6 * width], 'new');
    else
      commit(
        pull(
          settled,
          event.shiftKey ? 'right' : 'body',
          way * Math.max(KEY_STEP, scale.x(scale.time(0) + grain)),
          width,
        ),
        'new',
      );
    event.preventDefault();
    event.stopPropagation();
  };

  const extent = live ?? settled;
  return (
    <div
      class="brush"
      tabIndex={pointerOnly ? undefined : 0}
      aria-hidden={pointerOnly}
      role="application"
      aria-label={`${label}: ${span ? formatSpan(span) : 'none'}. Arrow keys move it, and with Shift resize it.`}
      onPointerDown={onPress}
      onKeyDown={onKey}
    >
      {extent && <div class="extent" style={{ left: extent[0], width: extent[1] - extent[0] }} />}
    </div>
  );
}
