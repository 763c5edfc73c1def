import type { Series } from '../../api/types';
import { LEADING_LINES } from '../../marks/lines';
import { select, selected } from '../../state/location';
import { metricLabel } from '../../state/metrics';
import { metricBackground, metricInk } from '../../state/inks';
import { Swatch } from '../../ui/controls';
import { LineSample } from '../../ui/LineSample';
import { SCORES_HEIGHT, stripHeight } from './draw';

const LINE_HEIGHT = 18;

function Name({ metric, height = LINE_HEIGHT }: { metric: string; height?: number }) {
  const lit = selected.metric.value === metric;
  return (
    <button
      class="line"
      style={{ height }}
      title={metric}
      aria-pressed={lit}
      onClick={() => select({ metric: lit ? null : metric })}
    >
      {selected.mode.value === 'lines' ? (
        <LineSample ink={metricInk(metric)} />
      ) : (
        <Swatch colour={metricBackground(metric)} />
      )}
      <span class="clip">{metricLabel(metric)}</span>
    </button>
  );
}

function Component({ series: { metrics, pca } }: { series: Series }) {
  const leading = metrics
    .map(({ metric }, i) => ({ metric, weight: Math.abs(pca.loadings[i] ?? 0) }))
    .filter(({ weight }) => weight > 0.1)
    .sort((a, b) => b.weight - a.weight);
  return (
    <>
      <p>First component</p>
      <p class="faint">
        {Math.round(100 * pca.explained)}% of the variance{leading.length > 0 && ', led by'}
      </p>
      {leading.slice(0, LEADING_LINES - 2).map(({ metric }) => (
        <Name metric={metric} />
      ))}
    </>
  );
}

/** What stands left of a node's row. */
export function Labels({ series, width }: { series: Series; width: number }) {
  const mode = selected.mode.value;
  const { metrics, metric_count } = series;
  const unnamed = metric_count - LEADING_LINES;
  return (
    <div class={`labels ${mode}`} style={{ width }}>
      <span class="line faint" style={{ height: SCORES_HEIGHT }}>
        Scores{metrics.length < metric_count && ` · top ${metrics.length} of ${metric_count}`}
      </span>
      {mode === 'horizon' && metrics.map(({ metric }) => <Name metric={metric} height={stripHeight(series)} />)}
      {mode === 'lines' && metrics.slice(0, LEADING_LINES).map(({ metric }) => <Name metric={metric} />)}
      {mode === 'lines' && unnamed > 0 && <p class="faint">and {unnamed} more</p>}
      {mode === 'pca' && <Component series={series} />}
    </div>
  );
}
