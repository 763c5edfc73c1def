import { computed, effect, signal } from '@preact/signals';
import { fleet } from '../state/fleet';
import { IconButton } from '../ui/controls';

/** Lines that stay until dismissed, such as what an import skipped. */
export const notice = signal<string[]>([]);

/** Without the counts, so that one that is dismissed stays away while they grow. */
const liveTrouble = computed(() => {
  const { problem, over_cap, refused } = fleet.data.value?.live ?? {};
  const lines = [
    problem,
    over_cap && 'Remote write has sent more series than --max-series allows. New ones are refused.',
    refused && 'Remote write has sent samples that are invalid or untimely. The sender’s log has the cause.',
  ];
  return lines.filter(Boolean).join('\n');
});
const dismissed = signal('');

effect(() => {
  if (!liveTrouble.value) dismissed.value = '';
});

function dismiss(): void {
  notice.value = [];
  dismissed.value = liveTrouble.value;
}

export function Notice() {
  const trouble = liveTrouble.value === dismissed.value ? [] : liveTrouble.value.split('\n');
  const lines = [...notice.value, ...trouble.filter(Boolean)];
  if (!lines.length) return null;
  return (
    <aside class="notice floating line" role="status">
      <div class="grow">
        {lines.map((line) => (
          <p>{line}</p>
        ))}
      </div>
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </aside>
  );
}
