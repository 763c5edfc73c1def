import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

export interface Size {
  width: number;
  height: number;
}

interface Props {
  class: string;
  onWidth?: (width: number) => void;
  children: (size: Size) => ComponentChildren;
}

/** A box whose size the style sheet decides, and whose content is drawn to fit. */
export function Measured({ class: name, onWidth, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const [height, setHeight] = useState(0);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => {
      setWidth(element.clientWidth);
      onWidth?.(element.clientWidth);
      setHeight(element.clientHeight);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={box} class={`measured ${name}`}>
      {width > 0 && <div class="fitted">{children({ width, height })}</div>}
    </div>
  );
}
