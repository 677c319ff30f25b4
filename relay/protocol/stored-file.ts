import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { RelayError } from './errors/relay-error.ts';

const FORMAT_VERSION = 1;
const versioned = z.looseObject({ version: z.number() });

/**
 * A JSON file with a format version, replaced atomically. A missing file holds the schema's defaults.
 * One that cannot be read fails the constructor, so it is never overwritten.
 */
export class StoredFile<Value extends object> {
  #value: Value;

  constructor(
    readonly path: string,
    schema: z.ZodType<Value>,
  ) {
    try {
      this.#value = schema.parse(readBody(path));
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
      throw new RelayError('UNREADABLE_FILE', `${path} cannot be read (${cause}). Repair it or move it away.`);
    }
  }

  get value(): Value {
    return this.#value;
  }

  /** Takes effect only once it is safely on disk. */
  save(value: Value): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    const text = JSON.stringify({ version: FORMAT_VERSION, ...value }, null, 2);
    writeFileAtomic.sync(this.path, `${text}\n`, { mode: 0o600 });
    this.#value = value;
  }
}

function readBody(path: string): object {
  try {
    const { version, ...body } = versioned.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
    if (version !== FORMAT_VERSION)
      throw new Error(`it has format ${version}, and this version reads ${FORMAT_VERSION}`);
    return body;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return {};
    throw error;
  }
}
