import type { Ink } from '../marks/paths';

/** A piece of a metric's line, for where a swatch would not show its dashes. */
export function LineSample({ ink: { colour, dash } }: { ink: Ink }) {
  return (
    <svg class="line-sample" width={20} height={2} aria-hidden="true">
      <path d="M0 1h300" stroke={colour} stroke-width={2} stroke-dasharray={dash?.join(' ')} />
    </svg>
  );
}
