import { useComputed } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { refresh, type Resource } from '../api/resource';
import { capitalise } from '../lib/names';
import { clearSelection } from '../state/actions';
import { Help } from './Popover';

interface Props {
  id: string;
  title: string;
  subtitle?: ComponentChildren;
  /** The paragraphs of "How to read this". */
  help: string[];
  source: Resource<unknown>;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

export function Failure({ message }: { message: string }) {
  return (
    <p class="failure" role="alert">
      <span class="grow">{capitalise(message)}</span>
      {location.search && <button onClick={clearSelection}>Start over</button>}
      <button onClick={refresh}>Try again</button>
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** The frame of a view, with its loading and error states. */
export function Panel({ id, title, subtitle, help, source, tools, children }: Props) {
  const error = source.error.value;
  const blank = useComputed(() => source.data.value === null).value;
  return (
    <section id={id} class="panel" aria-label={title} aria-busy={source.loading}>
      <header>
        <h2>{title}</h2>
        <span class="subtitle clip">{subtitle}</span>
        {tools}
        <Help label="How to read this">
          {help.map((paragraph) => (
            <p>{paragraph}</p>
          ))}
        </Help>
      </header>
      {error && <Failure message={error} />}
      {children}
      {blank && !error && <div class="empty loading">Loading…</div>}
    </section>
  );
}
