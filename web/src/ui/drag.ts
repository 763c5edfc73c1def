/** Less movement than this is a click. */
const SLACK = 3;

export function pointerIn(event: MouseEvent): { x: number; y: number } {
  const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/** Follows a press until its release, wherever the pointer goes. */
export function drag(press: PointerEvent, move: (dx: number, dy: number) => void, end: (moved: boolean) => void): void {
  if (press.button !== 0) return;
  const abort = new AbortController();
  let moved = false;
  const onMove = (event: PointerEvent) => {
    const [dx, dy] = [event.clientX - press.clientX, event.clientY - press.clientY];
    moved ||= Math.hypot(dx, dy) > SLACK;
    if (moved) move(dx, dy);
  };
  const onEnd = () => {
    abort.abort();
    end(moved);
  };
  const { signal } = abort;
  addEventListener('pointermove', onMove, { signal });
  addEventListener('pointerup', onEnd, { signal });
  addEventListener('pointercancel', onEnd, { signal });
}
