import type { Protocol } from 'devtools-protocol';
import type { CdpEvent, EventTable } from './cdp-event.ts';
import type { Tab } from './tab.ts';

/** The `alert`, `confirm` or `prompt` that a tab is waiting on. One that the agent may not see is dismissed. */
export class Dialogs {
  readonly #tab: Tab;
  opening: CdpEvent<'Page.javascriptDialogOpening'> | undefined;
  lastAnswer = { result: false, userInput: '' };

  constructor(tab: Tab) {
    this.#tab = tab;
  }

  get current(): Protocol.Page.JavascriptDialogOpeningEvent | undefined {
    return this.opening?.params;
  }

  forget(): void {
    this.opening = undefined;
  }

  readonly events: EventTable = {
    'Page.javascriptDialogOpening': ({ frameId, type }, session, event) => {
      const tab = this.#tab;
      if (tab.seal === 'person' || session.parent) return;
      const isHidden =
        tab.seal || !tab.debuggee.isReady || !tab.frames.main.visible || tab.frames.find(frameId)?.visible === false;
      if (isHidden || type === 'beforeunload') {
        void session.post('Page.handleJavaScriptDialog', { accept: type === 'beforeunload' });
        return;
      }
      this.opening = event;
      tab.announce();
      tab.emit('dialog', event.params);
    },
    'Page.javascriptDialogClosed': ({ result, userInput }) => {
      this.lastAnswer = { result, userInput };
      this.forget();
      this.#tab.announce();
    },
  };
}
