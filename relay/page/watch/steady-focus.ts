import type { Channel } from '../channel.ts';

/**
 * Focus emulation ends and starts again with each debugger session, and the focused field is blurred and focused with
 * it. The page must not hear of that: it would close its menus, and a password manager would add the very frame that
 * ended the session once more.
 */
export function steadyFocusListeners(channel: Channel): Record<string, (event: Event) => void> {
  let left: EventTarget | null = null;
  const hideIf = (isHidden: (event: Event) => boolean) => (event: Event) => {
    if (event.isTrusted && event.target !== window && !channel.sealed && isHidden(event))
      event.stopImmediatePropagation();
  };
  return {
    blur: hideIf(({ target }) => {
      // When the focus really moves, the field has stopped being the active element by now.
      left = target === document.activeElement && !document.hasFocus() ? target : null;
      return left !== null;
    }),
    focusout: hideIf(({ target }) => target === left),
    focus: hideIf(({ target }) => target === left),
    focusin: hideIf(({ target }) => {
      const isBack = target === left;
      left = null;
      return isBack;
    }),
  };
}
