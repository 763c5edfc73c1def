import { effect, signal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Pen } from '../marks/paths';

const pixelRatio = signal(devicePixelRatio);
addEventListener('resize', () => (pixelRatio.value = devicePixelRatio));

interface Props {
  width: number;
  height: number;
  label: string;
  /** Pixels left of x = 0, for labels. They are part of `width`. */
  gutter?: number;
  /** Runs at each render, and whenever a signal that it reads changes. */
  draw: (pen: Pen) => void;
}

export function Canvas({ width, height, label, gutter = 0, draw }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() =>
    effect(() => {
      const pen = canvas.current?.getContext('2d');
      if (!pen || width <= gutter) return;
      const ratio = pixelRatio.value;
      const pixels = { width: Math.round(width * ratio), height: Math.round(height * ratio) };
      // Setting a size, even the same, costs a new bitmap and a layout.
      if (pen.canvas.width !== pixels.width || pen.canvas.height !== pixels.height) Object.assign(pen.canvas, pixels);
      pen.setTransform(ratio, 0, 0, ratio, Math.round(gutter * ratio), 0);
      pen.clearRect(-gutter - 1, 0, width + 2, height + 1);
      draw(pen);
    }),
  );
  return <canvas ref={canvas} role="img" aria-label={label} style={{ width, height }} />;
}
