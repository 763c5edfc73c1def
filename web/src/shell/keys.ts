import { closeIncident, openIncident, turnPage } from '../state/actions';
import { incidents } from '../state/data';
import { selected } from '../state/location';
import { toggleTheme } from '../state/theme';

function stepIncident(way: 1 | -1): void {
  const list = incidents.data.value?.incidents ?? [];
  const next = list[list.findIndex(({ id }) => id === selected.incident.value) + way];
  if (next) openIncident(next);
}

export const SHORTCUTS: { key: string; does: string; run: () => void }[] = [
  { key: 'j', does: 'Next incident', run: () => stepIncident(1) },
  { key: 'k', does: 'Previous incident', run: () => stepIncident(-1) },
  { key: 'Escape', does: 'Let go of the incident, node and metric', run: closeIncident },
  { key: '/', does: 'Find a place or node', run: () => document.getElementById('finder')?.focus() },
  { key: ']', does: 'Next nodes', run: () => turnPage(1) },
  { key: '[', does: 'Previous nodes', run: () => turnPage(-1) },
  { key: 't', does: 'Light or dark', run: toggleTheme },
];

export function onShortcut(event: KeyboardEvent): void {
  const typing = (event.target as Element).matches('select, input:not([type=range], [type=checkbox])');
  const shortcut = SHORTCUTS.find(({ key }) => key === event.key);
  if (!shortcut || typing || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  shortcut.run();
}
