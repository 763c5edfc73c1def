export const placeName = ({ datacenter, cluster }: { datacenter?: string | null; cluster?: string | null }): string =>
  [datacenter, cluster].filter(Boolean).join(' / ');

/** Fits text to `width` pixels of small type. It keeps both ends, since like names differ last, or else nothing. */
export function abridge(text: string, width: number): string {
  const letters = [...text];
  const room = Math.floor(width / 5.6);
  if (letters.length <= room) return text;
  const tail = Math.floor(room / 2);
  return room < 7 ? '' : `${letters.slice(0, room - tail - 1).join('')}…${letters.slice(-tail).join('')}`;
}

export const capitalise = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** A bare number would read as a count. */
export const nodeName = (node: string): string => (/^\d+$/.test(node) ? `Node ${node}` : node);

/** Drops a unit in brackets, since values are shown in their own, unless only that tells two metrics apart. */
export function shortNames(metrics: string[]): Map<string, string> {
  const short = metrics.map((metric) => metric.replace(/\[[^[\]]+\]$/, '').trimEnd());
  const unique = (name = '') => short.indexOf(name) === short.lastIndexOf(name) && name;
  return new Map(metrics.map((metric, i) => [metric, unique(short[i]) || metric]));
}

/** Splits a summary before it turns to other metrics and to peers. */
export function clauses(summary: string): [main: string, rest: string] {
  const at = summary.search(/, along with |; |$/);
  return [summary.slice(0, at), summary.slice(at)];
}
