import { effect, signal, type Signal } from '@preact/signals';

/** A setting that outlives the page, or only lasts as long as it where the browser denies storage. */
export function stored(name: string, storage: () => Storage = () => localStorage): Signal<string | null> {
  const key = `forestall.${name}`;
  const setting = signal<string | null>(null);
  try {
    setting.value = storage().getItem(key);
    effect(() => {
      if (setting.value !== null) storage().setItem(key, setting.value);
    });
  } catch {
    // The signal alone still works.
  }
  return setting;
}
