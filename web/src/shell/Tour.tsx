import { signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';
import { stored } from '../lib/stored';
import { IconButton } from '../ui/controls';

const STOPS = [
  {
    panel: 'incidents',
    title: 'Start with the worst',
    text: 'Click an incident to see why it stood out. Every view follows it.',
  },
  { panel: 'fleet', title: 'Where', text: 'The larger the bubble, the more trouble. Click one to look only there.' },
  { panel: 'timeline', title: 'When', text: 'Drag across the timeline to narrow every view to that time.' },
  {
    panel: 'nodes',
    title: 'What each node did',
    text: 'Red is above the cluster’s mean and blue below. Point at a row for real values.',
  },
  {
    panel: 'map',
    title: 'Which nodes are alike',
    text: 'Strong dots are the odd ones out. The address holds all you select, so share it.',
  },
];

const seen = stored('tour');
const stop = signal(seen.value ? null : 0);

export function startTour(): void {
  stop.value = 0;
}

function endTour(): void {
  seen.value = 'seen';
  stop.value = null;
}

export function Tour() {
  const index = stop.value ?? -1;
  const current = STOPS[index];
  useEffect(() => {
    const panel = current && document.getElementById(current.panel);
    panel?.classList.add('toured');
    panel?.scrollIntoView({ block: 'start' });
    return () => panel?.classList.remove('toured');
  }, [current]);
  if (!current) return null;
  const last = index === STOPS.length - 1;
  return (
    <aside class="tour floating" aria-label="Tour" aria-live="polite">
      <div class="line">
        <strong class="grow">{current.title}</strong>
        <IconButton icon="close" label="Dismiss the tour" onClick={endTour} />
      </div>
      <p>{current.text}</p>
      <div class="line">
        <span class="faint grow">
          {index + 1} of {STOPS.length}
        </span>
        <button class="primary" onClick={last ? endTour : () => (stop.value = index + 1)}>
          {last ? 'Done' : 'Next'}
        </button>
      </div>
    </aside>
  );
}
