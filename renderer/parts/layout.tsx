import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import type { Query } from '../hooks.ts';
import { Button } from './button.tsx';
import { Icon, type IconName } from './icon.tsx';

interface Titled {
  title: ComponentChildren;
  note?: ComponentChildren;
  children?: ComponentChildren;
}

export function Section({ title, note, children }: Titled) {
  const id = useId();
  return (
    <section class="section" aria-labelledby={id}>
      <h2 id={id}>{title}</h2>
      {note && <p class="note">{note}</p>}
      {children}
    </section>
  );
}

/** One line of a group: what it is on the left, its controls on the right. */
export function Row({ title, note, mark, children }: Titled & { mark?: ComponentChildren }) {
  return (
    <li class="row">
      {mark}
      <div class="row-text">
        <div class="row-title">{title}</div>
        {note && <div class="note">{note}</div>}
      </div>
      {children && <div class="controls">{children}</div>}
    </li>
  );
}

export function Empty({ icon, title, note, children }: Titled & { icon: IconName }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <p class="empty-title">{title}</p>
      {note && <p class="note">{note}</p>}
      {children}
    </div>
  );
}

/** A round tick, warning or step number. `label` says it in words. */
export function Mark({ state, label, children }: { state: 'ok' | 'fault' | 'open'; label: string; children?: number }) {
  return (
    <span class="mark" data-state={state} role="img" aria-label={label}>
      {state === 'open' ? children : <Icon name={state === 'ok' ? 'check' : 'close'} />}
    </span>
  );
}

export function Loaded<Data>({ query, children }: { query: Query<Data>; children(data: Data): ComponentChildren }) {
  if (query.error) {
    return (
      <Empty icon="alert" title="This could not be loaded" note={query.error.detail}>
        <Button onPress={query.reload}>Try again</Button>
      </Empty>
    );
  }
  return query.data === undefined ? <p class="loading">Loading…</p> : children(query.data);
}
