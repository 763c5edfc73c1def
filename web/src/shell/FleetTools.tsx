import { placeName } from '../lib/names';
import { formatDates } from '../lib/time';
import { selectNode, selectPlace, selectRange } from '../state/actions';
import { extent, narrowed } from '../state/data';
import { selected } from '../state/location';
import { Chip, Segmented } from '../ui/controls';
import { Finder } from './Finder';
import { Time } from './TopBar';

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

/** The fleet's part of the top bar. */
export function FleetTools() {
  return (
    <>
      <Finder />
      <Scope />
      <Time whole={formatDates(extent.value)} narrowed={narrowed.value} onClear={() => selectRange(null)} />
      <Segmented
        field="granularity"
        label="Granularity"
        options={{ auto: 'Auto', minute: 'Minute', hour: 'Hour', day: 'Day' }}
      />
    </>
  );
}
