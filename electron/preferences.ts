import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { app, globalShortcut } from 'electron';
import Store from 'electron-store';
import { type Preferences, preferencesSchema } from '../relay/protocol/app/intents.ts';
import { appErrors } from '../relay/protocol/errors/app.ts';
import { parse } from '../relay/protocol/parse.ts';
import { opensAtLogin, setOpensAtLogin } from './login-item.ts';
import { IS_MAC } from './paths.ts';

/** Opening at login is not among them: the system keeps that, and the person can change it there. */
const storedSchema = preferencesSchema.omit({ openAtLogin: true });
type Stored = Omit<Preferences, 'openAtLogin'>;

const DEFAULTS: Stored = { notifications: true, pauseShortcut: IS_MAC ? 'Control+Alt+Super+P' : 'Control+Alt+Shift+P' };

/** The app's own preferences, and their effects on the system. */
export class AppPreferences extends EventEmitter<{ change: [] }> {
  values: Preferences;
  shortcutTaken = false;
  readonly #store: Store<Stored>;

  constructor(private readonly onShortcut: () => void) {
    super();
    try {
      this.#store = new Store({ name: 'preferences', defaults: DEFAULTS, clearInvalidConfig: false });
      this.values = { ...parse(storedSchema, this.#store.store), openAtLogin: opensAtLogin() };
      this.#registerShortcut(this.values.pauseShortcut);
    } catch (error) {
      throw appErrors.unreadablePreferences(
        join(app.getPath('userData'), 'preferences.json'),
        (error as Error).message,
      );
    }
    app.on('browser-window-focus', () => opensAtLogin() !== this.values.openAtLogin && this.set({}));
  }

  set({ openAtLogin, ...stored }: Partial<Preferences>): void {
    if (openAtLogin !== undefined) setOpensAtLogin(openAtLogin);
    if (stored.pauseShortcut !== undefined) this.#registerShortcut(stored.pauseShortcut);
    this.#store.set(stored);
    this.values = { ...this.values, ...stored, openAtLogin: opensAtLogin() };
    this.emit('change');
  }

  #registerShortcut(accelerator: string): void {
    try {
      // This throws for keys that are no accelerator, while the old shortcut still stands.
      if (accelerator) globalShortcut.isRegistered(accelerator);
    } catch (error) {
      throw error instanceof TypeError ? appErrors.badShortcut(accelerator) : error;
    }
    globalShortcut.unregisterAll();
    this.shortcutTaken = accelerator !== '' && !globalShortcut.register(accelerator, this.onShortcut);
  }
}
