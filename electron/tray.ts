import { Menu, type Rectangle, Tray } from 'electron';
import { type Status, statusOf } from '../relay/protocol/app/status.ts';
import { appFile, IS_MAC } from './paths.ts';
import type { Shell } from './shell.ts';
import { trayMenu } from './tray-menu.ts';

/** macOS tints an image whose name ends in `Template`, and finds its `@2x` twin by itself. */
const iconOf = ({ kind }: Status) => appFile('icons', IS_MAC ? `${kind}Template.png` : `${kind}.png`);

export class TrayIcon {
  readonly #tray: Tray;
  #shown = '';

  constructor(private readonly shell: Shell) {
    this.#tray = new Tray(iconOf(statusOf(shell.relay.link)));
    this.#tray.on('click', () => shell.popover.toggle());
    if (IS_MAC) {
      this.#tray.setIgnoreDoubleClickEvents(true);
      this.#tray.on('right-click', () => this.#tray.popUpContextMenu(Menu.buildFromTemplate(trayMenu(shell))));
    }
    shell.on('change', () => this.#update());
    this.#update();
  }

  /** Linux trays do not say where the icon is. */
  get bounds(): Rectangle | undefined {
    return IS_MAC ? this.#tray.getBounds() : undefined;
  }

  #update(): void {
    const status = statusOf(this.shell.relay.link);
    const menu = trayMenu(this.shell);
    const next = JSON.stringify([status, menu]);
    if (next === this.#shown) return;
    this.#shown = next;
    this.#tray.setImage(iconOf(status));
    this.#tray.setToolTip(`Chrome Relay: ${status.text}`);
    // On macOS a set menu would take the left click from the popover. On Linux it is the only kind there is.
    if (IS_MAC) this.#tray.setTitle(String(status.count ?? ''), { fontType: 'monospacedDigit' });
    else this.#tray.setContextMenu(Menu.buildFromTemplate(menu));
  }
}
