import type { Bubble } from '../../lib/bubbles';
import { abridge, placeName } from '../../lib/names';
import { formatCount, formatScore } from '../../lib/units';
import type { View } from '../../lib/zoom';
import { selectNode, selectPlace, sought } from '../../state/actions';
import { selected } from '../../state/location';
import { palette } from '../../state/theme';
import { hideTip, showTip } from '../../ui/Tooltip';

export type Kind = 'centre' | 'cluster' | 'node';

function behaviour(kind: Kind, { place: { name }, parent }: Bubble, opened: boolean) {
  if (kind === 'node') {
    const chosen = selected.node.value === name;
    return { title: `Node ${name}`, chosen, toggle: () => selectNode((sought.value = chosen ? null : name)) };
  }
  const [datacenter, cluster] = parent ? [parent.name, name] : [name, null];
  const chosen = selected.datacenter.value === datacenter && selected.cluster.value === cluster;
  const toggle = () => (chosen ? selectPlace(opened ? datacenter : null, null) : selectPlace(datacenter, cluster));
  return { title: placeName({ datacenter, cluster }) || 'Unplaced nodes', chosen, toggle };
}

/** A whole name may overhang a large enough bubble a little. */
const inscription = (name: string, r: number) =>
  r >= 13 && abridge(name, 2 * r + 10) === name ? name : abridge(name, 2 * r + 2);

interface Props {
  kind: Kind;
  bubble: Bubble;
  view: View;
  /** Whether it holds the selected node. */
  holding: boolean;
  /** Whether its data centre fills the view. */
  opened: boolean;
  tabStop: boolean;
}

export function BubbleMark({ kind, bubble, view, holding, opened, tabStop }: Props) {
  const { place, hollow } = bubble;
  const { title, chosen, toggle } = behaviour(kind, bubble, opened);
  const r = bubble.r * view.k;
  const shade = 0.14 + 0.76 * bubble.heat ** 2;
  const rows = [
    { label: 'Score', value: formatScore(place.score) },
    { label: 'Critical incidents', value: formatCount(place.critical) },
    ...(kind === 'node' ? [] : [{ label: 'Nodes', value: formatCount(place.nodes) }]),
  ];
  return (
    <g
      class={`bubble ${kind}${hollow ? ' hollow' : ''}${holding ? ' holding' : ''}${shade > 0.55 ? ' deep' : ''}`}
      transform={`translate(${bubble.x * view.k + view.x} ${bubble.y * view.k + view.y})`}
      role="button"
      tabindex={tabStop ? 0 : -1}
      aria-label={`${title}, score ${formatScore(place.score)}`}
      aria-pressed={chosen}
      onClick={toggle}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        toggle();
      }}
      onPointerMove={(event) => showTip(event, { title, rows })}
      onPointerLeave={hideTip}
    >
      <circle r={r} fill={hollow ? undefined : palette.value.score(shade)} />
      {hollow ? <text y={r + 10}>{abridge(place.name, 2 * r + 8)}</text> : <text>{inscription(place.name, r)}</text>}
    </g>
  );
}
