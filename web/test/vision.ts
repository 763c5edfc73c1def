// How far apart two colours look, with and without colour blindness.

type Triple = [number, number, number];
type Matrix = [Triple, Triple, Triple];

/** On linear RGB: Machado, Oliveira and Fernandes (2009), at full severity. */
// prettier-ignore
export const VISIONS = {
  normal: [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
  protanopia: [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
  deuteranopia: [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.01182, 0.04294, 0.968881]],
  tritanopia: [[1.255528, -0.076749, -0.178779], [-0.078411, 0.930809, 0.147602], [0.004733, 0.691367, 0.3039]],
} satisfies Record<string, Matrix>;

export type Vision = keyof typeof VISIONS;

const TO_CONES: Matrix = [
  [0.4122214708, 0.5363325363, 0.0514459929],
  [0.2119034982, 0.6806995451, 0.1073969566],
  [0.0883024619, 0.2817188376, 0.6299787005],
];
const TO_OKLAB: Matrix = [
  [0.2104542553, 0.793617785, -0.0040720468],
  [1.9779984951, -2.428592205, 0.4505937099],
  [0.0259040371, 0.7827717662, -0.808675766],
];

const apply = (matrix: Matrix, [x = 0, y = 0, z = 0]: number[]) => matrix.map(([a, b, c]) => a * x + b * y + c * z);

/** In Oklab, scaled so that black to white is 100. */
function seen(hex: string, vision: Vision): number[] {
  const linear = [1, 3, 5]
    .map((at) => parseInt(hex.slice(at, at + 2), 16) / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  const shown = apply(VISIONS[vision], linear).map((part) => Math.min(1, Math.max(0, part)));
  return apply(TO_OKLAB, apply(TO_CONES, shown).map(Math.cbrt)).map((part) => 100 * part);
}

export const lightness = (hex: string, vision: Vision): number => seen(hex, vision)[0] ?? NaN;

export function distance(a: string, b: string, vision: Vision): number {
  const other = seen(b, vision);
  return Math.hypot(...seen(a, vision).map((part, i) => part - (other[i] ?? NaN)));
}
