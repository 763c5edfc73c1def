import { useState } from 'preact/hooks';
import { request } from '../api/client';
import { placeName } from '../lib/names';
import { selectNode, selectPlace, sought } from '../state/actions';
import { hierarchical, places, searchedNodes, searchText } from '../state/data';
import { fleet } from '../state/fleet';
import { selected } from '../state/location';
import { Icon } from '../ui/Icon';

const MOST_PLACES = 6;
const MANY_NODES = 50_000;

interface Match {
  name: string;
  kind: string;
  choose: () => void;
}

function matches(text: string): Match[] {
  const holds = ({ name }: Match) => name.toLowerCase().includes(text.toLowerCase());
  const centres = hierarchical.value ? (places.data.value?.datacenters ?? []) : [];
  const allPlaces = centres.flatMap(({ name: datacenter, clusters }) => [
    { name: datacenter, kind: 'data centre', choose: () => selectPlace(datacenter, null) },
    ...clusters.map(({ name: cluster }) => ({
      name: placeName({ datacenter, cluster }),
      kind: 'cluster',
      choose: () => selectPlace(datacenter, cluster),
    })),
  ]);
  const nodes = (searchedNodes.data.value?.nodes ?? []).map(({ node, datacenter, cluster }) => ({
    name: node,
    kind: 'node',
    choose() {
      // The node may lie outside the chosen place.
      const place = selected.datacenter.value === null ? {} : { datacenter, cluster };
      selectNode(node, place);
      sought.value = node;
    },
  }));
  const found = [...allPlaces.filter(holds).slice(0, MOST_PLACES), ...nodes.filter(holds)];
  return found.sort((a, b) => Number(b.name === text) - Number(a.name === text));
}

/** The first search has the server list every node. Asking for the last one does that while the user starts to type. */
function prepareSearch(): void {
  const nodes = fleet.data.value?.nodes ?? 0;
  if (nodes >= MANY_NODES) request('nodes', { offset: nodes - 1, limit: 1 }).catch(() => undefined);
}

/** Selects a data centre, cluster or node by its name. */
export function Finder() {
  const [active, setActive] = useState(0);
  const text = searchText.value;
  const found = text ? matches(text) : [];
  const type = (value: string) => {
    searchText.value = value;
    setActive(0);
  };
  const choose = (match?: Match) => {
    match?.choose();
    if (match) type('');
  };
  const onKey = (event: KeyboardEvent) => {
    const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (way && found.length) setActive((active + way + found.length) % found.length);
    else if (event.key === 'Enter') choose(found[active]);
    else if (event.key === 'Escape') (event.currentTarget as HTMLElement).blur();
    else return;
    event.preventDefault();
  };
  const label = hierarchical.value ? 'Find a place or node' : 'Find a node';
  return (
    <div class="finder">
      <Icon name="search" />
      <input
        id="finder"
        role="combobox"
        autocomplete="off"
        aria-label={label}
        aria-expanded={!!text}
        aria-controls="matches"
        aria-activedescendant={found.length ? `match-${active}` : undefined}
        placeholder={label}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={onKey}
        onFocus={prepareSearch}
        onBlur={() => type('')}
      />
      <kbd>/</kbd>
      {text && (
        <ul id="matches" class="floating" role="listbox" onMouseDown={(event) => event.preventDefault()}>
          {found.map((match, i) => (
            <li id={`match-${i}`} class="line" role="option" aria-selected={i === active} onClick={() => choose(match)}>
              <span class="clip grow">{match.name}</span>
              <span class="faint">{match.kind}</span>
            </li>
          ))}
          {!found.length && (
            <li class="faint">{searchedNodes.loading.value ? 'Searching…' : 'Nothing has that name.'}</li>
          )}
        </ul>
      )}
    </div>
  );
}
