import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { guardErrors } from '../protocol/errors/guard.ts';
import { parse } from '../protocol/parse.ts';
import { type Settings, settingsSchema } from '../protocol/settings.ts';
import { StoredFile } from '../protocol/stored-file.ts';

const NAMES = Object.keys(settingsSchema.shape) as (keyof Settings)[];
const fold = (name: string) => name.replace(/[-_\s]/g, '').toLowerCase();

/** Reads a value as typed on a command line, as the kind of value that the setting has now. */
function fromText(name: string, text: string, current: Settings[keyof Settings]): unknown {
  if (Array.isArray(current)) return [...new Set(text.toLowerCase().match(/[^\s,;"'[\]]+/g))];
  if (typeof current === 'number') {
    if (text && Number.isFinite(Number(text))) return Number(text);
    throw guardErrors.badSetting(name, 'a number', text);
  }
  if (/^(true|on|yes|1)$/i.test(text)) return true;
  if (/^(false|off|no|0)$/i.test(text)) return false;
  throw guardErrors.badSetting(name, 'true or false', text);
}

export class SettingsStore extends EventEmitter<{ change: [] }> {
  readonly #file: StoredFile<Settings>;

  constructor(dir: string) {
    super();
    this.#file = new StoredFile(join(dir, 'settings.json'), settingsSchema);
  }

  get value(): Settings {
    return this.#file.value;
  }

  set(name: string, value: unknown): Settings {
    const key = NAMES.find((known) => fold(known) === fold(name));
    if (!key) throw guardErrors.unknownSetting(name, NAMES);
    const typed = typeof value === 'string' ? fromText(key, value.trim(), this.value[key]) : value;
    this.#file.save(parse(settingsSchema, { ...this.value, [key]: typed }));
    this.emit('change');
    return this.value;
  }
}
