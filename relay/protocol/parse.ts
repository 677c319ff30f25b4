import type { z } from 'zod';
import { RelayError } from './errors/relay-error.ts';

/** Validates input from outside. A mismatch is a `BAD_REQUEST` that names each field. */
export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new RelayError('BAD_REQUEST', faults.join('; '));
}
