import { select, selected } from '../state/location';
import type { Selection } from '../state/selection';
import { Icon, type IconName } from './Icon';

export function Swatch({ colour }: { colour: string }) {
  return <span class="swatch" style={{ background: colour }} />;
}

export function IconButton(props: { icon: IconName; label: string; disabled?: boolean; onClick: () => void }) {
  return (
    <button
      class="quiet square"
      aria-label={props.label}
      title={props.label}
      disabled={props.disabled}
      onClick={props.onClick}
    >
      <Icon name={props.icon} />
    </button>
  );
}

/** A part of the selection, with a button that drops it. */
export function Chip({ text, clear, onClear }: { text: string; clear: string; onClear: () => void }) {
  return (
    <span class="chip">
      <span class="clip" title={text}>
        {text}
      </span>
      <IconButton icon="close" label={clear} onClick={onClear} />
    </span>
  );
}

type ChoiceField = { [K in keyof Selection]: Selection[K] extends string ? K : never }[keyof Selection];

interface ChoiceProps<K extends ChoiceField> {
  field: K;
  label: string;
  options: Record<Selection[K], string>;
}

/** Sets a field of the selection, with every option in sight. */
export function Segmented<K extends ChoiceField>({ field, label, options }: ChoiceProps<K>) {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {Object.entries<string>(options).map(([value, text]) => (
        <button aria-pressed={selected[field].value === value} onClick={() => select({ [field]: value })}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** Sets a field of the selection from a menu. */
export function Dropdown<K extends ChoiceField>({ field, label, options }: ChoiceProps<K>) {
  return (
    <select
      aria-label={label}
      value={selected[field].value}
      onChange={(e) => select({ [field]: e.currentTarget.value })}
    >
      {Object.entries<string>(options).map(([value, text]) => (
        <option value={value}>{text}</option>
      ))}
    </select>
  );
}

interface SliderProps {
  label: string;
  /** The value in words. */
  text: string;
  min: number;
  max: number;
  value: number;
  onInput: (value: number) => void;
}

export function Slider({ label, text, min, max, value, onInput }: SliderProps) {
  return (
    <label class="slider" title={label}>
      <span>{text}</span>
      <input
        type="range"
        aria-label={label}
        aria-valuetext={text}
        {...{ min, max, value }}
        onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}
