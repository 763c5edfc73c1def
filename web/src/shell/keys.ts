import { closeIncident, openIncident, turnPage } from '../state/actions';
import { incidents } from '../state/data';
import { onPrevention, select, selected } from '../state/location';
import { panJournal, stepEntry, zoomJournal } from '../state/prevention';
import { toggleTheme } from '../state/theme';

function stepIncident(way: 1 | -1): void {
  const list = incidents.data.value?.incidents ?? [];
  const next = list[list.findIndex(({ id }) => id === selected.incident.value) + way];
  if (next) openIncident(next);
}

interface Shortcut {
  key: string;
  does: string;
  run: () => void;
}

const FLEET: Shortcut[] = [
  { key: 'j', does: 'Next incident', run: () => stepIncident(1) },
  { key: 'k', does: 'Previous incident', run: () => stepIncident(-1) },
  { key: 'Escape', does: 'Let go of the incident, node and metric', run: closeIncident },
  { key: '/', does: 'Find a place or node', run: () => document.getElementById('finder')?.focus() },
  { key: ']', does: 'Next nodes', run: () => turnPage(1) },
  { key: '[', does: 'Previous nodes', run: () => turnPage(-1) },
];

const PREVENTION: Shortcut[] = [
  { key: 'j', does: 'Next entry', run: () => stepEntry(1) },
  { key: 'k', does: 'Previous entry', run: () => stepEntry(-1) },
  { key: 'Escape', does: 'Let go of the entry', run: () => select({ entry: null }) },
  { key: '+', does: 'Zoom in', run: () => zoomJournal(1 / 2) },
  { key: '-', does: 'Zoom out', run: () => zoomJournal(2) },
  { key: ']', does: 'Later', run: () => panJournal(1) },
  { key: '[', does: 'Earlier', run: () => panJournal(-1) },
];

export const shortcuts = (): Shortcut[] => [
  ...(onPrevention.value ? PREVENTION : FLEET),
  { key: 't', does: 'Light or dark', run: toggleTheme },
];

export function onShortcut(event: KeyboardEvent): void {
  const typing = (event.target as Element).matches('select, input:not([type=range], [type=checkbox])');
  const shortcut = shortcuts().find(({ key }) => key === event.key);
  if (!shortcut || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  shortcut.run();
}
