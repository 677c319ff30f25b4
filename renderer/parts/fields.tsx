import type { ComponentChildren, TargetedEvent } from 'preact';
import { useRelay } from '../app-state.ts';
import { useAction } from './button.tsx';
import { Icon } from './icon.tsx';
import { attempt } from './toasts.tsx';

interface FormProps {
  label: string;
  submit: string;
  onSubmit(field: (name: string) => string): unknown;
  children: ComponentChildren;
}

/** Clears itself after a success. After a failure, what was typed stays. */
export function Form({ label, submit, onSubmit, children }: FormProps) {
  const [busy, run] = useAction();
  function send(event: TargetedEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = event.currentTarget;
    const fields = new FormData(form);
    void run(async () => {
      await onSubmit((name) => String(fields.get(name) ?? ''));
      form.reset();
    });
  }
  return (
    <form class="form" aria-label={label} onSubmit={send}>
      {children}
      <button type="submit" class="button" data-tone="primary" aria-disabled={busy}>
        {submit}
      </button>
    </form>
  );
}

interface FieldProps {
  name: string;
  label: string;
  example?: string;
  optional?: boolean;
  secret?: boolean;
}

export function Field({ name, label, example, optional, secret }: FieldProps) {
  const shared = { name, placeholder: example ?? label, required: !optional, autocomplete: 'off', spellcheck: false };
  return secret ? (
    <input type="password" aria-label={label} {...shared} />
  ) : (
    <input type="text" aria-label={label} {...shared} />
  );
}

/** Its value is a profile's name, or empty for all of them. */
export function ProfileField() {
  return (
    <select name="profile" aria-label="Profile">
      <option value="">Every profile</option>
      {useRelay()?.profiles.map(({ id, name }) => (
        <option key={id} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface SavedFieldProps {
  label: string;
  value: string | number;
  placeholder?: string;
  onSave(value: string): unknown;
}

/** Saves on Enter or on leaving, and goes back to the stored value if that is refused. */
export function SavedField({ label, value, placeholder, onSave }: SavedFieldProps) {
  async function save({ currentTarget: input }: TargetedEvent<HTMLInputElement>) {
    if (!(await attempt(() => onSave(input.value.trim())))) input.value = String(value);
  }
  const shared = { 'aria-label': label, defaultValue: value, placeholder, spellcheck: false, onChange: save };
  return typeof value === 'number' ? <input type="number" {...shared} /> : <input type="text" {...shared} />;
}

export function SearchField({ label, onSearch }: { label: string; onSearch(text: string): void }) {
  return (
    <span class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder="Search"
        maxLength={200}
        spellcheck={false}
        onInput={({ currentTarget }) => onSearch(currentTarget.value.trim())}
      />
    </span>
  );
}

export function Switch({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): unknown }) {
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={label}
      aria-checked={on}
      onClick={() => attempt(() => onChange(!on))}
    />
  );
}
