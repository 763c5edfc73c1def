import './styles/theme.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/panel.css';
import './styles/incidents.css';
import './styles/overview.css';
import './styles/nodes.css';
import './styles/prevention.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { nodeName } from './lib/names';
import { App } from './shell/App';
import { onShortcut } from './shell/keys';
import { onPrevention, selected } from './state/location';

effect(() => {
  const node = selected.node.value;
  const subject = onPrevention.value ? 'Prevention' : node !== null && nodeName(node);
  document.title = subject ? `${subject} · Forestall` : 'Forestall';
});
addEventListener('keydown', onShortcut);
render(<App />, document.getElementById('app') ?? document.body);
