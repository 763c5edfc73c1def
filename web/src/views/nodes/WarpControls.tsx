import { signal } from '@preact/signals';
import { useDismiss } from '../../ui/Popover';
import { hideTip } from '../../ui/Tooltip';
import { brushed, warpActions } from './warping';

const menuAt = signal<{ left: number; top: number } | null>(null);

export function openWarpMenu(event: MouseEvent): void {
  if (!warpActions().some(({ enabled }) => enabled)) return;
  event.preventDefault();
  hideTip();
  menuAt.value = { left: Math.min(event.clientX, innerWidth - 150), top: Math.min(event.clientY, innerHeight - 140) };
}

function Actions({ role }: { role?: 'menuitem' }) {
  return (
    <>
      {warpActions().map(({ label, enabled, run }) => (
        <button role={role} disabled={!enabled} onClick={run}>
          {label}
        </button>
      ))}
    </>
  );
}

/** The same actions as buttons and as a context menu. */
export function WarpControls() {
  const close = () => (menuAt.value = null);
  const menu = useDismiss(menuAt.value !== null, close);
  return (
    <div class="line">
      <div class="segmented" role="group" aria-label="Reshape the time axis">
        <Actions />
      </div>
      {!brushed.value && <span class="faint clip">Drag across a row</span>}
      {menuAt.value && (
        <div ref={menu} class="menu floating" role="menu" style={menuAt.value} onClick={close}>
          <Actions role="menuitem" />
        </div>
      )}
    </div>
  );
}
