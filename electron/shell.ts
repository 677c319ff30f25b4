import { EventEmitter } from 'node:events';
import { homedir } from 'node:os';
import { programAt } from '../relay/install/index.ts';
import type { AppState } from '../relay/protocol/app/bridge.ts';
import type { Home } from '../relay/protocol/home.ts';
import { MainWindow } from './main-window.ts';
import { IS_MAC, RELAY_DIR } from './paths.ts';
import { Popover } from './popover.ts';
import { AppPreferences } from './preferences.ts';
import { RelayLink } from './relay-link.ts';
import { Updater } from './updater.ts';

/** The parts of the running app, and the one state that tray, notifications and views all show. */
export class Shell extends EventEmitter<{ change: []; fault: [unknown] }> {
  readonly program = programAt(RELAY_DIR);
  readonly popover = new Popover();
  readonly window = new MainWindow();
  readonly preferences = new AppPreferences(() => this.attempt(() => this.relay.call('pause', {})));
  readonly relay: RelayLink;
  readonly #updater: Updater;
  #notificationsRefused = false;

  constructor(readonly home: Home) {
    super();
    this.relay = new RelayLink(home);
    this.#updater = new Updater(home, this.program, this.relay);
    const parts: EventEmitter<{ change: [] }>[] = [this.popover, this.window, this.preferences, this.#updater];
    for (const part of parts) part.on('change', () => this.emit('change'));
    this.relay.on('change', () => this.emit('change'));
  }

  get state(): AppState {
    return {
      link: this.relay.link,
      updateWaiting: this.#updater.waiting,
      preferences: this.preferences.values,
      shortcutTaken: this.preferences.shortcutTaken,
      notificationsRefused: this.#notificationsRefused,
      popoverOpen: this.popover.isOpen,
      page: this.window.page,
      isMac: IS_MAC,
      homeFolder: homedir(),
      extensionFolder: this.home.extensionDir,
    };
  }

  start(): void {
    // First, so that a relay which is down starts on the new code.
    void this.attempt(() => this.#updater.run());
    void this.relay.keepConnected();
  }

  setNotificationsRefused(refused: boolean): void {
    if (refused === this.#notificationsRefused) return;
    this.#notificationsRefused = refused;
    this.emit('change');
  }

  /** For actions that have no window in which to show a failure. */
  async attempt(action: () => unknown): Promise<void> {
    try {
      await action();
    } catch (error) {
      this.emit('fault', error);
    }
  }
}
