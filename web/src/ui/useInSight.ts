import { useLayoutEffect, useRef } from 'preact/hooks';

/** Scrolls the element whose ref it returns into sight, when it becomes the chosen one. */
export function useInSight<T extends HTMLElement>(chosen: boolean) {
  const element = useRef<T>(null);
  useLayoutEffect(() => {
    if (chosen) element.current?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  return element;
}
