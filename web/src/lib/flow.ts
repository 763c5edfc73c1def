import { max, sum } from 'd3-array';

export interface Circle {
  x: number;
  y: number;
  r: number;
}

const GAP = 5;

function breakRows(radii: number[], width: number): number[][] {
  const rows: number[][] = [];
  let used = Infinity;
  for (const r of radii) {
    if (used + 2 * r + GAP > width) {
      rows.push([]);
      used = 0;
    }
    rows.at(-1)?.push(r);
    used += 2 * r + GAP;
  }
  return rows;
}

/** Sets circles like words on centred lines, as large as fits, with `caption` pixels free under each line. */
export function flow(sizes: number[], width: number, height: number, caption = 0): Circle[] {
  const largest = max(sizes) ?? 1;
  const tall = (row: number[]) => 2 * (max(row) ?? 0) + GAP + caption;
  const rowsAt = (radius: number) =>
    breakRows(
      sizes.map((size) => (size / largest) * radius),
      width,
    );
  let radius = Math.max(1, (Math.min(width, height) - GAP) / 2);
  while (radius > 1 && sum(rowsAt(radius), tall) > height) radius *= 0.98;

  const rows = rowsAt(radius);
  let top = (height - sum(rows, tall)) / 2;
  return rows.flatMap((row) => {
    const y = top + (tall(row) - caption) / 2;
    let right = (width - sum(row, (r) => 2 * r + GAP)) / 2;
    top += tall(row);
    return row.map((r) => ({ x: (right += 2 * r + GAP) - r - GAP / 2, y, r }));
  });
}
