// More than ten hues cannot be told apart, so each further ten metrics take the hues again with a texture.

export interface Texture {
  /** An SVG path on a square tile, drawn over an area in the colour of the background. */
  hatch: string;
  /** The dashes of a line. */
  dash: number[];
}

export const TILE = 4;

export const TEXTURES: (Texture | null)[] = [
  null,
  { hatch: 'M0 0h1v1h-1zM3 1h1v1h-1zM2 2h1v1h-1zM1 3h1v1h-1z', dash: [6, 3] },
  { hatch: 'M1 1h2v2h-2z', dash: [1.5, 2] },
  { hatch: 'M0 1h4v1h-4z', dash: [7, 2, 1.5, 2] },
];

/** A CSS background that looks as the texture does on canvas. */
export function texturedBackground(colour: string, { hatch }: Texture, background: string): string {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${TILE}" height="${TILE}"><path d="${hatch}" fill="${background}"/></svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}") ${colour}`;
}
