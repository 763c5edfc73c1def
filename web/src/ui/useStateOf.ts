import { useState } from 'preact/hooks';

/** State that starts afresh when its subject changes. A key would do that too, but rebuild and measure the DOM. */
export function useStateOf<T>(subject: string, initial: T): [T, (value: T) => void] {
  const [held, hold] = useState({ subject, value: initial });
  return [held.subject === subject ? held.value : initial, (value) => hold({ subject, value })];
}
