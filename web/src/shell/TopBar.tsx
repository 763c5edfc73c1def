import type { ComponentChildren } from 'preact';
import type { Span } from '../api/types';
import { formatSpan, zoneName } from '../lib/time';
import { clearSelection } from '../state/actions';
import { fleet } from '../state/fleet';
import { onPrevention, select } from '../state/location';
import { dark, toggleTheme } from '../state/theme';
import { Chip, IconButton } from '../ui/controls';
import { Icon } from '../ui/Icon';
import { Help } from '../ui/Popover';
import { shortcuts } from './keys';
import { startTour } from './Tour';

const SECTIONS = { timeline: 'Overview', nodes: 'Nodes', map: 'Map' };

// Naming the zone loads the locale's data, so it waits until someone looks.
const zoneNote = () => `Times are in ${zoneName()}.`;
const Zone = () => <p>{zoneNote()}</p>;

export function Time({ whole, narrowed, onClear }: { whole: string; narrowed: Span | null; onClear: () => void }) {
  return (
    <div class="time line" onPointerEnter={(event) => (event.currentTarget.title = zoneNote())}>
      <Icon name="clock" />
      {narrowed ? <Chip text={formatSpan(narrowed)} clear="Show all time" onClear={onClear} /> : whole}
    </div>
  );
}

function showSection(id: string): void {
  const scroll = () => document.getElementById(id)?.scrollIntoView();
  if (!onPrevention.value) return scroll();
  select({ page: 'fleet' });
  requestAnimationFrame(scroll);
}

function Navigation() {
  const sections = fleet.data.value?.state === 'ready' ? SECTIONS : { timeline: 'Fleet' };
  return (
    <nav aria-label="Views">
      {Object.entries(sections).map(([id, name]) => (
        <button class="quiet" onClick={() => showSection(id)}>
          {name}
        </button>
      ))}
      <button class="quiet" aria-current={onPrevention.value} onClick={() => select({ page: 'prevention' })}>
        Prevention
      </button>
    </nav>
  );
}

/** The children are the page's own tools. */
export function TopBar({ children }: { children: ComponentChildren }) {
  return (
    <header id="top">
      <button class="brand" title="Clear the selection" onClick={clearSelection}>
        <img src="icon.svg" alt="" />
        Forestall
      </button>
      <Navigation />
      {children}
      {fleet.error.value && (
        <span class="badge warning" role="status" title={fleet.error.value}>
          Reconnecting…
        </span>
      )}
      <IconButton icon={dark.value ? 'sun' : 'moon'} label="Switch the theme" onClick={toggleTheme} />
      <Help label={onPrevention.value ? 'Keys' : 'Keys and tour'}>
        {shortcuts().map(({ key, does }) => (
          <p class="line">
            <span class="grow">{does}</span>
            <kbd>{key}</kbd>
          </p>
        ))}
        <p>Tab to a chart or calendar, and the arrow keys read its values.</p>
        <Zone />
        {!onPrevention.value && <button onClick={startTour}>Take the tour</button>}
      </Help>
    </header>
  );
}
