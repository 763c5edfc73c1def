import { computed, effect, signal } from '@preact/signals';
import { piecewise, interpolateLab } from 'd3-interpolate';
import { stored } from '../lib/stored';

const system = matchMedia('(prefers-color-scheme: dark)');
const systemDark = signal(system.matches);
system.addEventListener('change', () => (systemDark.value = system.matches));

const chosen = stored('theme');
export const dark = computed(() => (chosen.value ? chosen.value === 'dark' : systemDark.value));

export function toggleTheme(): void {
  chosen.value = dark.value ? 'light' : 'dark';
}

/** A multiple of the horizon's six bands, and finer than the eye. */
const RAMP_STEPS = 96;

/** Remembers its colours, since a calendar asks for hundreds. */
function rampThrough(stops: string[]): (t: number) => string {
  const mix = piecewise(interpolateLab, stops) as (t: number) => string;
  const known: string[] = [];
  return (t) => {
    const step = Math.round(t * RAMP_STEPS);
    return (known[step] ??= mix(step / RAMP_STEPS));
  };
}

function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const token = (name: string) => style.getPropertyValue(`--${name}`).trim();
  const ramp = (name: string) => rampThrough(token(name).split(/\s*,\s*/));
  return {
    font: token('font'),
    panel: token('panel'),
    ink: token('ink'),
    faint: token('faint'),
    grid: token('grid'),
    accent: token('accent'),
    critical: token('critical'),
    ring: token('ring'),
    /** From 0 to 1. */
    score: ramp('score-ramp'),
    /** From 0, far below the mean, to 1, far above. */
    value: ramp('value-ramp'),
    hues: token('hues').split(/\s*,\s*/),
    silent: token('silent'),
    other: token('other'),
  };
}

/** The style sheet's colours, for what is drawn on canvas. */
export const palette = signal(readPalette());

effect(() => {
  document.documentElement.dataset.theme = dark.value ? 'dark' : 'light';
  palette.value = readPalette();
});

// Some browsers run the script before the style sheet has arrived.
addEventListener('load', () => (palette.value = readPalette()));
