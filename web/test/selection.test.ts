import { expect, test } from 'vitest';
import { formatSelection, parseSelection, type Selection } from '../src/state/selection';

const defaults = parseSelection('');

test('the default selection has an empty address', () => {
  expect(formatSelection(defaults)).toBe('');
});

test('a selection survives its address, whatever the names hold', () => {
  const selection: Selection = {
    ...defaults,
    incident: 0,
    node: 'a&b=c #<i> é+',
    datacenter: '',
    hide: ['x,y', 'disk{dev="a"}'],
    range: { from: -60, to: 60 },
    warp: [
      { from: 1, to: 2, weight: 0 },
      { from: 3, to: 4, weight: 0.25 },
    ],
    mode: 'pca',
  };
  expect(parseSelection(formatSelection(selection))).toEqual(selection);
});

test.each(['range=9_1', 'range=_5', 'focus=1_1e30', 'incident=-1', 'offset=x', 'mode=3d', 'warp=1_2_-1', 'warp=1_2'])(
  '%s is ignored',
  (search) => {
    expect(parseSelection(search)).toEqual(defaults);
  },
);
