import './styles/theme.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/panel.css';
import './styles/incidents.css';
import './styles/overview.css';
import './styles/nodes.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { nodeName } from './lib/names';
import { App } from './shell/App';
import { onShortcut } from './shell/keys';
import { selected } from './state/location';

effect(() => {
  const node = selected.node.value;
  document.title = node === null ? 'Forestall' : `${nodeName(node)} · Forestall`;
});
addEventListener('keydown', onShortcut);
render(<App />, document.getElementById('app') ?? document.body);
