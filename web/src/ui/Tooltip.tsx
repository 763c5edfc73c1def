import { signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Swatch } from './controls';

export interface Tip {
  title: string;
  rows: { label: string; value: string; colour?: string; strong?: boolean }[];
  note?: string;
}

const OFFSET = 14;
const shown = signal<(Tip & { x: number; y: number }) | null>(null);

export function showTip(at: { clientX: number; clientY: number }, tip: Tip | null): void {
  shown.value = tip && { ...tip, x: at.clientX, y: at.clientY };
}

export function hideTip(): void {
  shown.value = null;
}

// What the tip describes may move or go without the pointer leaving it.
for (const type of ['scroll', 'click', 'keydown', 'popstate']) addEventListener(type, hideTip, true);

export function Tooltip() {
  const box = useRef<HTMLDivElement>(null);
  const tip = shown.value;
  useLayoutEffect(() => {
    if (!tip || !box.current) return;
    const { offsetWidth, offsetHeight, style } = box.current;
    const fits = tip.x + OFFSET + offsetWidth < innerWidth;
    style.left = `${Math.max(0, fits ? tip.x + OFFSET : tip.x - OFFSET - offsetWidth)}px`;
    style.top = `${Math.max(0, Math.min(tip.y + OFFSET, innerHeight - offsetHeight - 8))}px`;
  });
  return (
    tip && (
      <div ref={box} class="tooltip floating" role="tooltip">
        <strong>{tip.title}</strong>
        {tip.rows.map((row) => (
          <div class={row.strong ? 'tip-row strong' : 'tip-row'}>
            {row.colour && <Swatch colour={row.colour} />}
            <span class="clip">{row.label}</span>
            <b>{row.value}</b>
          </div>
        ))}
        {tip.note && <p>{tip.note}</p>}
      </div>
    )
  );
}
