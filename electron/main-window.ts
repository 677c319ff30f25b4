import { EventEmitter } from 'node:events';
import { app, type BrowserWindow } from 'electron';
import type { Page } from '../relay/protocol/app/bridge.ts';
import { IS_MAC } from './paths.ts';
import { createView } from './view.ts';

/** The window for Activity, Sites, Logins, Settings, Health and set-up. While closed it costs nothing. */
export class MainWindow extends EventEmitter<{ change: [] }> {
  page: Page = 'activity';
  view?: BrowserWindow;

  show(page: Page): void {
    this.page = page;
    this.emit('change');
    if (this.view) this.#raise();
    else this.view = this.#create();
  }

  #create(): BrowserWindow {
    const size = { width: 980, height: 660, minWidth: 820, minHeight: 480 };
    return createView('window', { ...size, fullscreenable: false, ...(IS_MAC && { titleBarStyle: 'hiddenInset' }) })
      .once('ready-to-show', () => this.#raise())
      .once('closed', () => {
        this.view = undefined;
      });
  }

  #raise(): void {
    if (this.view?.isMinimized()) this.view.restore();
    this.view?.show();
    // An app without a Dock icon is not brought forward with its window.
    if (IS_MAC) app.focus({ steal: true });
  }
}
