import { pairs } from 'd3-array';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { distance, lightness, VISIONS, type Vision } from './vision';

/** A difference of about 2 is just visible. */
const METRICS_APART = 9.5;
const BANDS_APART = 7;
const OFF_THE_PANEL = 14;

const sheet = readFileSync(new URL('../src/styles/theme.css', import.meta.url), 'utf8');

function colours(theme: string, token: string): string[] {
  const [light, dark] = [...sheet.matchAll(new RegExp(`--${token}: ([^;]+);`, 'g'))];
  return (theme === 'dark' ? dark : light)?.[1]?.split(/,\s*/) ?? [];
}

function nearerThan(least: number, all: string[], vision: Vision): string[] {
  return all.flatMap((a, i) => all.slice(0, i).flatMap((b) => (distance(a, b, vision) >= least ? [] : `${b} ${a}`)));
}

test('the simulation confuses what each kind of blindness does, and nothing else', () => {
  expect(distance('#000000', '#ffffff', 'deuteranopia')).toBeCloseTo(100, 0);
  const [red, green] = ['#c05050', '#708040'];
  expect(distance(red, green, 'deuteranopia')).toBeLessThan(distance(red, green, 'normal') / 4);
  expect(distance(red, green, 'tritanopia')).toBeGreaterThan(15);
});

const cases = ['light', 'dark'].flatMap((theme) =>
  (Object.keys(VISIONS) as Vision[]).map((vision) => ({ theme, vision })),
);

describe.each(cases)('$theme theme, $vision', ({ theme, vision }) => {
  const [panel = ''] = colours(theme, 'panel');
  const fromPanel = (colour: string) => Math.abs(lightness(colour, vision) - lightness(panel, vision));
  const leastRise = (ramp: string[]) => Math.min(...pairs(ramp.map(fromPanel), (a, b) => b - a));

  test('the metrics stay apart from each other and from the panel', () => {
    const metrics = [...colours(theme, 'hues'), ...colours(theme, 'silent')];
    expect(metrics).toHaveLength(11);
    expect(nearerThan(METRICS_APART, metrics, vision)).toEqual([]);
    expect(metrics.filter((colour) => distance(colour, panel, vision) < OFF_THE_PANEL)).toEqual([]);
  });

  test('a higher score is stronger by lightness alone', () => {
    const ramp = colours(theme, 'score-ramp');
    expect(ramp).toHaveLength(4);
    expect(leastRise(ramp)).toBeGreaterThan(10);
  });

  test('the six horizon bands stay apart, and grow stronger away from the mean', () => {
    const ramp = colours(theme, 'value-ramp');
    const [below, above] = [ramp.slice(0, 3).reverse(), ramp.slice(4)];
    expect(ramp).toHaveLength(7);
    expect(nearerThan(BANDS_APART, [...below, panel, ...above], vision)).toEqual([]);
    expect(Math.min(leastRise(below), leastRise(above))).toBeGreaterThan(10);
  });
});
