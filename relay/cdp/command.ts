import { devToolsErrors } from '../protocol/errors/devtools.ts';

export interface Command {
  id: number;
  sessionId: string;
  method: string;
  params: Record<string, unknown>;
}

/** Chrome's own parser stops at 300 levels. */
const MOST_DEPTH = 300;

/** Fills in as much as can be read before it throws, so that the error reaches whoever waits for it. */
export function readCommand(json: string, into: Command): void {
  let message: unknown;
  try {
    message = JSON.parse(json);
  } catch {
    throw devToolsErrors.malformed('The message is not JSON');
  }
  if (!isRecord(message) || !Number.isSafeInteger(message.id))
    throw devToolsErrors.malformed('The message has no whole number as its id');
  const { id, method, sessionId = '' } = message;
  const params = message.params ?? {};
  into.id = id as number;
  if (typeof sessionId !== 'string' || sessionId.length > 200) throw devToolsErrors.malformed('sessionId is not an id');
  into.sessionId = sessionId;
  if (typeof method !== 'string') throw devToolsErrors.malformed('The message has no method');
  if (!isRecord(params)) throw devToolsErrors.malformed('params is not an object');
  if (json.length > 2 * MOST_DEPTH && isTooDeep(params, MOST_DEPTH)) throw devToolsErrors.tooDeep(MOST_DEPTH);
  Object.assign(into, { method, params });
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function isTooDeep(value: unknown, levelsLeft: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levelsLeft === 0 || Object.values(value).some((inner) => isTooDeep(inner, levelsLeft - 1));
}
