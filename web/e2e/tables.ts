const START = Date.parse('2026-03-02T00:00:00Z') / 1000;
const noise = (row: number, metric = 0, node = 0) =>
  (Math.sin(row * 12.9898 + metric * 78.233 + node) * 43758.5453) % 1;
const quote = (text: string) => `"${text.replaceAll('"', '""')}"`;

/** Four days of steady metrics, by 5 minutes, with a spike of an hour in the first one at 12:00 on the last day. */
export function table(metrics: string[], places: Record<string, string>[] = [{}]): string {
  const lines = [['timestamp', ...Object.keys(places[0] ?? {}), ...metrics].map(quote).join()];
  places.forEach((place, n) => {
    for (let i = 0; i < 4 * 288; i++) {
      const spike = n === 0 && i >= 1008 && i < 1020 ? 60 : 0;
      const values = metrics.map((_, m) => (20 + noise(i, m, n) + (m ? 0 : spike)).toFixed(2));
      lines.push([START + 300 * i, ...Object.values(place).map(quote), ...values].join());
    }
  });
  return lines.join('\n') + '\n';
}

/** A month of steady CPU, by 5 minutes, with a spike of an hour and of the given size at each of these times, in days. */
export function spikes(sizes: [day: number, size: number][]): string {
  const lines = Array.from({ length: 30 * 288 }, (_, i) => {
    const [, size = 0] = sizes.find(([day]) => i >= day * 288 && i < day * 288 + 12) ?? [];
    return `${START + 300 * i},${(40 + noise(i) + size).toFixed(2)}`;
  });
  return ['timestamp,cpu', ...lines, ''].join('\n');
}
