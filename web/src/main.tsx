import './styles/theme.css';
import './styles/controls.css';
import './styles/shell.css';
import './styles/panel.css';
import './styles/incidents.css';
import './styles/overview.css';
import './styles/nodes.css';
import { render } from 'preact';
import { App } from './shell/App';
import { onShortcut } from './shell/keys';

addEventListener('keydown', onShortcut);
render(<App />, document.getElementById('app') ?? document.body);
