import { EventEmitter } from 'node:events';
import { app, type Rectangle, screen } from 'electron';
import { IS_MAC } from './paths.ts';
import { placePopover } from './popover-place.ts';
import { createView } from './view.ts';

/** A click on the icon first takes the focus, which closes the popover, and must not open it again. */
const REOPEN_GUARD_MS = 250;

/** It is made at launch and kept up to date while hidden, so opening it is only showing it. */
export class Popover extends EventEmitter<{ change: [] }> {
  isOpen = false;
  /** The tray icon's place, where the system tells. */
  anchor: () => Rectangle | undefined = () => undefined;
  #contentHeight = 300;
  #blurredAt = 0;
  #placedAt?: { icon?: Rectangle; workArea: Rectangle };

  readonly #view = createView('popover', {
    ...placePopover(screen.getPrimaryDisplay().workArea, undefined, this.#contentHeight),
    frame: false,
    resizable: false,
    movable: false,
    minimizable: false,
    maximizable: false,
    fullscreenable: false,
    skipTaskbar: true,
    alwaysOnTop: true,
    // A panel takes the keyboard without activating the app, and floats over full-screen apps on every Space.
    ...(IS_MAC && { type: 'panel', acceptFirstMouse: true }),
  });

  constructor() {
    super();
    this.#view.on('blur', () => {
      if (this.isOpen) this.#blurredAt = Date.now();
      this.hide();
    });
    const hideInstead = (event: Electron.Event) => {
      event.preventDefault();
      this.hide();
    };
    this.#view.on('close', hideInstead);
    app.once('before-quit', () => this.#view.off('close', hideInstead));
  }

  toggle(): void {
    if (this.isOpen) this.hide();
    else if (Date.now() - this.#blurredAt > REOPEN_GUARD_MS) this.show();
  }

  show(): void {
    const icon = this.anchor();
    const { workArea } = screen.getDisplayNearestPoint(icon ?? screen.getCursorScreenPoint());
    this.#placedAt = { icon, workArea };
    this.#place();
    this.#view.show();
    this.#setOpen(true);
  }

  hide(): void {
    if (!this.isOpen) return;
    this.#setOpen(false);
    this.#view.hide();
  }

  fit(contentHeight: number): void {
    this.#contentHeight = Math.ceil(contentHeight);
    this.#place();
  }

  #place(): void {
    const { icon, workArea } = this.#placedAt ?? { workArea: screen.getPrimaryDisplay().workArea };
    this.#view.setBounds(placePopover(workArea, icon, this.#contentHeight));
  }

  #setOpen(isOpen: boolean): void {
    this.isOpen = isOpen;
    this.emit('change');
  }
}
