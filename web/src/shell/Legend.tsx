import { timeline } from '../state/data';
import { metricBackground, metricInk } from '../state/inks';
import { select, selected } from '../state/location';
import { metricLabel, metricOrder, SILENT } from '../state/metrics';
import { LineSample } from '../ui/LineSample';

function Entry({ metric }: { metric: string }) {
  const hide = selected.hide.value;
  const hidden = hide.includes(metric);
  const lit = selected.metric.value === metric;
  const ink = metricInk(metric);
  const others = hide.filter((other) => other !== metric);
  const toggle = () => select({ hide: hidden ? others : [...others, metric], ...(lit && { metric: null }) });
  return (
    <li class={hidden ? 'line hidden' : 'line'} style={{ '--hue': ink.colour, '--fill': metricBackground(metric) }}>
      <input
        type="checkbox"
        checked={!hidden}
        aria-label={`Show ${metric}`}
        title={hidden ? 'Show' : 'Hide'}
        onChange={toggle}
      />
      {ink.dash && <LineSample ink={ink} />}
      <button
        class="clip"
        title={`Highlight ${metric}`}
        aria-pressed={lit}
        onClick={() => select({ metric: lit ? null : metric, hide: others })}
      >
        {metricLabel(metric)}
      </button>
    </li>
  );
}

export function Legend() {
  const silences =
    selected.hide.value.includes(SILENT) || timeline.data.value?.metrics.some(({ metric }) => metric === SILENT);
  return (
    <footer id="legend" aria-label="Legend">
      <ul>
        {[...metricOrder.value, ...(silences ? [SILENT] : [])].map((metric) => (
          <Entry key={metric} metric={metric} />
        ))}
      </ul>
      <div class="ramps faint">
        <b>Score</b>
        <span>low</span>
        <span class="ramp score" />
        <span>high</span>
        <b>Value</b>
        <span>below</span>
        <span class="ramp value" />
        <span>above mean</span>
      </div>
    </footer>
  );
}
