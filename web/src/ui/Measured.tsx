import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

export interface Size {
  width: number;
  height: number;
}

/** Reports after the browser's own layout and before it paints. Asking sooner would force a layout for each box. */
function useSize(onSize: (size: Size) => void) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) onSize({ width: Math.round(entry.contentRect.width), height: Math.round(entry.contentRect.height) });
    });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);
  return box;
}

interface Props {
  class: string;
  children: (size: Size) => ComponentChildren;
}

/** A box whose size the style sheet decides, and whose content is drawn to fit. */
export function Measured({ class: name, children }: Props) {
  const [size, setSize] = useState<Size | null>(null);
  return (
    <div ref={useSize(setSize)} class={`measured ${name}`}>
      {!!size?.width && <div class="fitted">{children(size)}</div>}
    </div>
  );
}

/** A flat box that is as wide as a plot will be, for knowing that before the plot has data. */
export function Gauge({ class: name = '', onWidth }: { class?: string; onWidth: (width: number) => void }) {
  return <div ref={useSize(({ width }) => onWidth(width))} class={`gauge ${name}`} />;
}
