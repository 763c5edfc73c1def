import type { Incident } from '../../api/types';

const BAR = 3.5;
const LEVEL = 2.5;

/** The leading metric before, during and after an incident. */
export function Sketch({ sketch: { levels, first, last } }: { sketch: NonNullable<Incident['sketch']> }) {
  const bars = (during: boolean) =>
    levels
      .map((level, i) =>
        (i >= first && i <= last) === during ? `M${(i + 0.5) * BAR} 20v${-(level * LEVEL || 1)}` : '',
      )
      .join('');
  return (
    <svg class="sketch" width={levels.length * BAR} height={20} aria-hidden="true">
      <path d={bars(false)} />
      <path class="during" d={bars(true)} />
    </svg>
  );
}
