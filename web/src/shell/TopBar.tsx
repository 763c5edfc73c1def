import { placeName } from '../lib/names';
import { formatDates, formatSpan, zoneName } from '../lib/time';
import { clearSelection, selectNode, selectPlace, selectRange } from '../state/actions';
import { extent, narrowed } from '../state/data';
import { selected } from '../state/location';

import { dark, toggleTheme } from '../state/theme';
import { Chip, IconButton, Segmented } from '../ui/controls';
import { Icon } from '../ui/Icon';
import { Help } from '../ui/Popover';
import { Finder } from './Finder';
import { SHORTCUTS } from './keys';
import { startTour } from './Tour';

const SECTIONS = { timeline: 'Overview', nodes: 'Nodes', map: 'Map' };

function Scope() {
  const place = { datacenter: selected.datacenter.value, cluster: selected.cluster.value };
  const node = selected.node.value;
  return (
    <div class="scope line grow">
      {(place.datacenter ?? place.cluster) !== null && (
        <Chip
          text={placeName(place) || 'Unplaced nodes'}
          clear="Show the whole fleet"
          onClear={() => selectPlace(null, null)}
        />
      )}
      {node !== null && <Chip text={`Node ${node}`} clear="Let go of the node" onClear={() => selectNode(null)} />}
    </div>
  );
}

// Naming the zone loads the locale's data, so it waits until someone looks.
const zoneNote = () => `Times are in ${zoneName()}.`;
const Zone = () => <p>{zoneNote()}</p>;

function Time() {
  return (
    <div class="time line" onPointerEnter={(event) => (event.currentTarget.title = zoneNote())}>
      <Icon name="clock" />
      {narrowed.value ? (
        <Chip text={formatSpan(narrowed.value)} clear="Show all time" onClear={() => selectRange(null)} />
      ) : (
        formatDates(extent.value)
      )}
    </div>
  );
}

export function TopBar() {
  return (
    <header id="top">
      <button class="brand" title="Clear the selection" onClick={clearSelection}>
        <img src="icon.svg" alt="" />
        Forestall
      </button>
      <nav aria-label="Views">
        {Object.entries(SECTIONS).map(([id, name]) => (
          <button class="quiet" onClick={() => document.getElementById(id)?.scrollIntoView()}>
            {name}
          </button>
        ))}
      </nav>
      <Finder />
      <Scope />
      <Time />
      <Segmented
        field="granularity"
        label="Granularity"
        options={{ auto: 'Auto', minute: 'Minute', hour: 'Hour', day: 'Day' }}
      />
      <IconButton icon={dark.value ? 'sun' : 'moon'} label="Switch the theme" onClick={toggleTheme} />
      <Help label="Keys and tour">
        {SHORTCUTS.map(({ key, does }) => (
          <p class="line">
            <span class="grow">{does}</span>
            <kbd>{key}</kbd>
          </p>
        ))}
        <p>Tab to a chart or calendar, and the arrow keys read its values.</p>
        <Zone />
        <button onClick={startTour}>Take the tour</button>
      </Help>
    </header>
  );
}
