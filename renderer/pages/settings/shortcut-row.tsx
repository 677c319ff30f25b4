import { useState } from 'preact/hooks';
import { useAppState } from '../../app-state.ts';
import { ask } from '../../bridge.ts';
import { formatShortcut } from '../../format.ts';
import { Row } from '../../parts/layout.tsx';
import { attempt } from '../../parts/toasts.tsx';

export function ShortcutRow() {
  const { preferences, shortcutTaken, isMac } = useAppState();
  const [recording, setRecording] = useState(false);

  function record(event: KeyboardEvent) {
    if (!recording || event.key === 'Tab') return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Escape') return setRecording(false);
    const pauseShortcut = event.key === 'Backspace' ? '' : acceleratorOf(event);
    if (pauseShortcut === undefined) return;
    setRecording(false);
    void attempt(() => ask('setPreferences', { pauseShortcut }));
  }

  const shown = recording ? 'Press keys…' : formatShortcut(preferences.pauseShortcut, isMac) || 'None';
  const note = shortcutTaken ? (
    <span class="failed">Another program uses this shortcut. Choose a different one.</span>
  ) : (
    'Works in any app. It only pauses, so a second press never resumes.'
  );
  return (
    <Row title="Shortcut to pause all agents" note={recording ? 'Backspace removes it, and Escape keeps it.' : note}>
      <button
        type="button"
        class="button"
        aria-label={`Pause shortcut: ${shown}`}
        onClick={() => setRecording(true)}
        onBlur={() => setRecording(false)}
        onKeyDown={record}
      >
        {shown}
      </button>
    </Row>
  );
}

/** Nothing until the keys are a letter, digit or function key with a modifier that ordinary typing does not use. */
function acceleratorOf({ code, ctrlKey, altKey, shiftKey, metaKey }: KeyboardEvent): string | undefined {
  const key = /^(Key.|Digit.|F\d+)$/.test(code) && code.replace(/^(Key|Digit)/, '');
  if (!key || !(ctrlKey || altKey || metaKey)) return undefined;
  return [ctrlKey && 'Control', altKey && 'Alt', shiftKey && 'Shift', metaKey && 'Super', key]
    .filter(Boolean)
    .join('+');
}
