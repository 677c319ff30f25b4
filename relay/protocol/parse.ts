import type { z } from 'zod';
import { RelayError } from './errors/relay-error.ts';

const UNITS: Record<string, string> = { string: ' characters', array: ' items' };

/** Says what to give instead. Anything else keeps zod's own words. */
function plainly(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is missing. Give it a value.' : `must be of type ${issue.expected}.`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}.`;
    case 'too_small':
      if (issue.minimum === 1 && issue.origin in UNITS) return 'must not be empty.';
      return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}${UNITS[issue.origin] ?? ''}.`;
    case 'too_big':
      return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}${UNITS[issue.origin] ?? ''}.`;
    default:
      return undefined;
  }
}

/** Validates input from outside. A mismatch is a `BAD_REQUEST` that names each field. */
export function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, { error: plainly });
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
  throw new RelayError('BAD_REQUEST', faults.join(' '));
}
