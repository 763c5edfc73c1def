import type { ComponentChildren } from 'preact';
import { setToken } from '../api/client';
import { refresh } from '../api/resource';

/** What fills the page while there is no fleet to show. */
export function Gate({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <main class="gate">
      <img src="icon.svg" alt="Forestall" />
      <h1>{title}</h1>
      {children}
    </main>
  );
}

export function TokenGate({ refused }: { refused: boolean }) {
  const onSubmit = (event: SubmitEvent) => {
    event.preventDefault();
    setToken(String(new FormData(event.currentTarget as HTMLFormElement).get('token')).trim());
    refresh();
  };
  return (
    <Gate title="This server needs a token">
      <p>Enter the token that it was started with. This tab keeps it until you close it.</p>
      <form class="line" onSubmit={onSubmit}>
        <input name="token" type="password" aria-label="Token" autocomplete="off" required autofocus />
        <button class="primary">Open</button>
      </form>
      {refused && (
        <p class="bad" role="alert">
          The server did not accept that token.
        </p>
      )}
    </Gate>
  );
}
