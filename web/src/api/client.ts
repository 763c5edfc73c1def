import { signal } from '@preact/signals';
import { queryString, type Query } from '../lib/query';
import { stored } from '../lib/stored';

const token = stored('token', () => sessionStorage);

/** Whether the server wants a token, and whether it has turned one down. */
export const access = signal<'open' | 'wanted' | 'refused'>('open');

export function setToken(value: string): void {
  token.value = value;
  access.value = 'open';
}

/** Moves a token out of the address, so that it is neither bookmarked nor shared. */
function adoptToken(): void {
  const given = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!given) return;
  history.replaceState(null, '', location.pathname + location.search);
  // A plus is part of a base64 token, not a space.
  setToken(new URLSearchParams(`t=${given.replaceAll('+', '%2B')}`).get('t') ?? '');
}

adoptToken();
// A link that differs only in its token does not load the page anew by itself.
addEventListener('hashchange', () => location.hash.startsWith('#token=') && location.reload());

export async function request<T>(path: string, query: Query = {}, init: RequestInit = {}): Promise<T> {
  const bearer = token.peek();
  const headers = new Headers(init.headers);
  // No header can carry other characters, and no token has them.
  if (bearer && /^[ -~]+$/.test(bearer)) headers.set('Authorization', `Bearer ${bearer}`);
  const response = await fetch(`api/v1/${path}${queryString(query)}`, { ...init, headers }).catch(() => {
    throw new Error('The server does not answer. Check that forestall serve is still running.');
  });
  if (response.status === 401) access.value = bearer ? 'refused' : 'wanted';
  if (response.ok) return (await response.json()) as T;
  const body = (await response.json().catch(() => null)) as { error?: string } | null;
  throw new Error(body?.error ?? `The server answered with status ${response.status}.`);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
