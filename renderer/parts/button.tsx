import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { ask } from '../bridge.ts';
import { usePassing } from '../hooks.ts';
import { Icon, type IconName } from './icon.tsx';
import { attempt } from './toasts.tsx';

export interface ButtonProps {
  onPress(): unknown;
  tone?: 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** The full name, where the visible text is short or missing. */
  label?: string;
  hint?: string;
  children?: ComponentChildren;
}

/** Runs one action at a time. It stays focusable while busy, so the keyboard keeps its place. */
export function useAction(): [busy: boolean, run: (action: () => unknown) => Promise<void>] {
  const [busy, setBusy] = useState(false);
  async function run(action: () => unknown) {
    if (busy) return;
    setBusy(true);
    await attempt(action);
    setBusy(false);
  }
  return [busy, run];
}

export function Button({ onPress, tone, icon, label, hint, children }: ButtonProps) {
  const [busy, run] = useAction();
  return (
    <button
      type="button"
      class="button"
      data-tone={tone}
      data-icon-only={children ? undefined : ''}
      aria-label={label}
      aria-disabled={busy}
      title={hint ?? (children ? undefined : label)}
      // The second click of a double click would undo the first, or hit what took this button's place.
      onClick={({ detail }) => detail < 2 && run(onPress)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** For what cannot be undone: it asks once more, in the same place. */
export function ConfirmButton({ onPress, label, children }: ButtonProps & { label: string }) {
  const [asking, setAsking] = usePassing<true>(5000);
  async function press() {
    setAsking(asking ? undefined : true);
    if (asking) await onPress();
  }
  return (
    <Button tone={asking ? 'danger' : undefined} label={asking ? `Confirm: ${label}` : label} onPress={press}>
      <span class="same-width">
        <span aria-hidden={asking}>{children}</span>
        <span aria-hidden={!asking}>Confirm</span>
      </span>
    </Button>
  );
}

/** `copies` is the text, or an action that puts it on the clipboard. */
export function CopyButton({ copies, ...props }: Omit<ButtonProps, 'onPress'> & { copies: string | (() => unknown) }) {
  const [copied, setCopied] = usePassing<true>(1500);
  async function copy() {
    await (typeof copies === 'string' ? ask('copyText', { text: copies }) : copies());
    setCopied(true);
  }
  return (
    <>
      <Button {...props} icon={copied ? 'check' : 'copy'} onPress={copy} />
      <span class="unseen" aria-live="polite">
        {copied && 'Copied'}
      </span>
    </>
  );
}
