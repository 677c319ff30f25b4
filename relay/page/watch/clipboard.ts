import type { Channel } from '../channel.ts';
import { focusedElement } from '../fields.ts';
import type { ClipboardItems } from '../messages.ts';

/**
 * Copy, cut and paste, by key, command or script, never reach the system's clipboard. The real event is stopped before
 * the page hears of it, and the page gets one that carries the agent's own clipboard.
 */
export function clipboardListeners(channel: Channel): Record<string, (event: Event) => void> {
  const divert = (handle: (event: Event) => void) => (event: Event) => {
    if (channel.sealed || !event.isTrusted) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    handle(event);
  };
  const copy = divert((event) => {
    const data = new DataTransfer();
    if (announce(event.composedPath()[0], event.type, data)) {
      const text = selectedText();
      if (!text) return;
      data.setData('text/plain', text);
      // Chrome refuses an editing command inside another.
      if (event.type === 'cut' && !document.execCommand('delete')) setTimeout(() => document.execCommand('delete'));
    }
    channel.tell({ kind: 'copy', items: Object.fromEntries(data.types.map((type) => [type, data.getData(type)])) });
  });
  return { copy, cut: copy, paste: divert(() => channel.tell({ kind: 'paste' })) };
}

export function paste(items: ClipboardItems): void {
  const data = new DataTransfer();
  for (const [type, text] of Object.entries(items)) data.setData(type, text);
  const text = items['text/plain'];
  if (announce(focusedElement(), 'paste', data) && text) document.execCommand('insertText', false, text);
}

/** True if the page leaves the default action to happen. */
function announce(target: EventTarget | null | undefined, type: string, clipboardData: DataTransfer): boolean {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return (target ?? document).dispatchEvent(event);
}

function selectedText(): string {
  const field = focusedElement();
  return field instanceof HTMLInputElement && field.type === 'password' ? '' : (getSelection()?.toString() ?? '');
}
