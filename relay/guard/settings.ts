import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { guardErrors } from '../protocol/errors/guard.ts';
import { parse } from '../protocol/parse.ts';
import { type Settings, settingsSchema } from '../protocol/settings.ts';
import { StoredFile } from '../protocol/stored-file.ts';

const NAMES = Object.keys(settingsSchema.shape) as (keyof Settings)[];
const fold = (name: string) => name.replace(/[-_\s]/g, '').toLowerCase();

/** Reads a value as typed on a command line. What makes no sense stays text, for the schema to refuse. */
function fromText(text: string, current: unknown): unknown {
  if (Array.isArray(current)) return [...new Set(text.toLowerCase().match(/[^\s,;"'[\]]+/g))];
  if (typeof current === 'number') return /^\d*\.?\d+$/.test(text) ? Number(text) : text;
  if (typeof current !== 'boolean') return text;
  if (/^(true|on|yes|1)$/i.test(text)) return true;
  return /^(false|off|no|0)$/i.test(text) ? false : text;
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
    const typed = typeof value === 'string' ? fromText(value.trim(), this.value[key]) : value;
    this.#file.save(parse(settingsSchema, { ...this.value, [key]: typed }));
    this.emit('change');
    return this.value;
  }
}
