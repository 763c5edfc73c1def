export type Query = Record<string, string | number | readonly string[] | null | undefined>;

/** Leaves out null and undefined, and repeats a key for each item of a list. */
export function queryString(query: Query): string {
  const params = new URLSearchParams();
  for (const [key, value] of Object.entries(query)) {
    for (const item of [value ?? []].flat()) params.append(key, String(item));
  }
  const text = params.toString();
  return text && `?${text}`;
}
