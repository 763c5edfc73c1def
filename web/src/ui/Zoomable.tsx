import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { pan, WHOLE, zoom, type View } from '../lib/zoom';
import { IconButton } from './controls';
import { drag, pointerIn } from './drag';
import { Measured, type Size } from './Measured';
import { hideTip } from './Tooltip';
import { useStateOf } from './useStateOf';

interface Props {
  class: string;
  /** What is shown. The zoom is reset when it changes. */
  subject?: string;
  children: (size: Size, view: View, panBy: (dx: number, dy: number) => void) => ComponentChildren;
}

function Surface({ size, subject = '', children }: { size: Size } & Omit<Props, 'class'>) {
  const [held, setView] = useStateOf(subject, WHOLE);
  const dragged = useRef(false);
  const { width, height } = size;
  const view = pan(held, 0, 0, width, height);
  const zoomBy = (factor: number, at = { x: width / 2, y: height / 2 }) =>
    setView(zoom(view, factor, at, width, height));

  // A plain wheel scrolls the page. A pinch on a touchpad arrives with Ctrl.
  const onWheel = (event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(2 ** (-event.deltaY / 200), pointerIn(event));
  };
  const panBy = (dx: number, dy: number) => setView(pan(view, dx, dy, width, height));
  const onPress = (event: PointerEvent) => drag(event, panBy, (moved) => (dragged.current = moved));

  return (
    <>
      <div
        class={view.k > 1 ? 'surface pannable' : 'surface'}
        onWheel={onWheel}
        onPointerDown={onPress}
        onPointerLeave={hideTip}
        onClickCapture={(event) => dragged.current && event.stopPropagation()}
      >
        {children(size, view, panBy)}
      </div>
      <div class="zoom-buttons">
        <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(2)} />
        {view.k > 1 && <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(1 / 2)} />}
        {view.k > 1 && <IconButton icon="fit" label="Reset zoom" onClick={() => setView(WHOLE)} />}
      </div>
    </>
  );
}

/** A picture that zooms with buttons or Ctrl and the wheel, and pans by dragging. */
export function Zoomable({ class: name, ...rest }: Props) {
  return <Measured class={`zoomable ${name}`}>{(size) => <Surface size={size} {...rest} />}</Measured>;
}
