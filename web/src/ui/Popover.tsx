import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { IconButton } from './controls';

/** Calls back on Escape, and on a press outside the element whose ref it returns. */
export function useDismiss(active: boolean, dismiss: () => void) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!active) return;
    const abort = new AbortController();
    const options = { capture: true, signal: abort.signal };
    const onKey = (event: KeyboardEvent) => {
      if (event.key !== 'Escape') return;
      event.stopPropagation();
      dismiss();
    };
    addEventListener('keydown', onKey, options);
    addEventListener('pointerdown', (event) => box.current?.contains(event.target as Node) || dismiss(), options);
    return () => abort.abort();
  }, [active]);
  return box;
}

export function Help({ label, children }: { label: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  const box = useDismiss(open, () => setOpen(false));
  return (
    <div ref={box} class="help">
      <IconButton icon="help" label={label} onClick={() => setOpen(!open)} />
      {open && (
        <div class="popover floating" role="note">
          <strong>{label}</strong>
          {children}
        </div>
      )}
    </div>
  );
}
