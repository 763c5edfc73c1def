import { signal } from '@preact/signals';
import { IconButton } from '../ui/controls';

/** Lines that stay until dismissed, such as what an import skipped. */
export const notice = signal<string[]>([]);

export function Notice() {
  if (!notice.value.length) return null;
  return (
    <aside class="notice floating line" role="status">
      <div class="grow">
        {notice.value.map((line) => (
          <p>{line}</p>
        ))}
      </div>
      <IconButton icon="close" label="Dismiss" onClick={() => (notice.value = [])} />
    </aside>
  );
}
