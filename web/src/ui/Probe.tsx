import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { clamp } from '../lib/numbers';
import { hideTip, showTip, type Tip } from './Tooltip';

const LEAP = 10;

interface Props {
  label: string;
  /** How many places it can be at. */
  count: number;
  /** How many places a row has, if they wrap. */
  columns?: number;
  /** What to say at a place, and where in the chart. */
  read: (place: number) => { tip: Tip; x: number; y: number };
  /** Gets null when it lets go. */
  onMove?: (place: number | null) => void;
  mark?: (place: number) => ComponentChildren;
}

const spoken = ({ title, rows, note }: Tip) =>
  [title, ...rows.map(({ label, value }) => `${label} ${value}`), ...(note ? [note] : [])].join('; ');

/** The keyboard's pointer: it lies over a chart, and shows its tips place by place. */
export function Probe({ label, count, columns, read, onMove, mark }: Props) {
  const box = useRef<HTMLDivElement>(null);
  // An object, so that a key which moves nothing still brings back the tip that it hid.
  const [state, setState] = useState({ place: 0, active: false });
  const place = Math.min(state.place, count - 1);
  const reading = state.active ? read(place) : null;
  const moveTo = (target: number, active = true) => {
    const next = clamp(target, 0, count - 1);
    setState({ place: next, active });
    onMove?.(active ? next : null);
  };

  useLayoutEffect(() => {
    if (!reading) return;
    const show = () => {
      const { left = 0, top = 0 } = box.current?.getBoundingClientRect() ?? {};
      showTip({ clientX: left + reading.x, clientY: top + reading.y }, reading.tip);
    };
    show();
    // Taking the focus may scroll the page, which hides any tip.
    addEventListener('scroll', show, true);
    return () => {
      removeEventListener('scroll', show, true);
      hideTip();
    };
  });

  const onKey = (event: KeyboardEvent) => {
    const stride = event.shiftKey ? LEAP : 1;
    const inColumn = (target: number) => (target >= 0 && target < count ? target : place);
    const targets: Record<string, number> = {
      ArrowLeft: place - stride,
      ArrowRight: place + stride,
      Home: 0,
      End: count - 1,
      ...(columns && { ArrowUp: inColumn(place - columns), ArrowDown: inColumn(place + columns) }),
    };
    const target = targets[event.key];
    if (event.key === 'Escape' && state.active) moveTo(place, false);
    else if (target === undefined || event.altKey) return;
    else moveTo(target);
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <div
      ref={box}
      class="probe"
      tabIndex={0}
      role="slider"
      aria-label={label}
      aria-valuemin={1}
      aria-valuemax={count}
      aria-valuenow={place + 1}
      aria-valuetext={reading ? spoken(reading.tip) : undefined}
      onFocus={() => moveTo(place)}
      onBlur={() => moveTo(place, false)}
      onKeyDown={onKey}
    >
      {reading && mark?.(place)}
    </div>
  );
}
