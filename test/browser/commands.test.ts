import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readCommand } from '../../relay/cdp/command.ts';

const RUNS = { seed: 1, numRuns: 500 };
const commands = fc.record({
  id: fc.maxSafeInteger(),
  sessionId: fc.string(),
  method: fc.string(),
  params: fc.dictionary(fc.string(), fc.jsonValue()),
});

function read(json) {
  const command = { id: 0, sessionId: '', method: '', params: {} };
  try {
    readCommand(json, command);
    return { command };
  } catch (error) {
    return { command, code: error.code };
  }
}

test('a well-formed command is read as it was sent', () => {
  const isKept = fc.property(commands, (command) => {
    const json = JSON.stringify(command);
    expect(read(json)).toEqual({ command: JSON.parse(json) });
  });
  fc.assert(isKept, RUNS);
});

test('any message gives a command of the right shape or a coded error', () => {
  const spoiled = fc
    .tuple(
      commands,
      fc.constantFrom('id', 'sessionId', 'method', 'params'),
      fc.option(fc.jsonValue(), { nil: undefined }),
    )
    .map(([command, field, value]) => JSON.stringify({ ...command, [field]: value }));
  const isSound = fc.property(fc.oneof(fc.string(), fc.json(), spoiled), (json) => {
    const { command, code } = read(json);
    expect([undefined, 'BAD_REQUEST']).toContain(code);
    expect(Number.isSafeInteger(command.id)).toBe(true);
    expect([typeof command.sessionId, typeof command.method]).toEqual(['string', 'string']);
    expect(Object.getPrototypeOf(command.params)).toBe(Object.prototype);
  });
  fc.assert(isSound, RUNS);
});

test('the error for a bad method or params can be sent to whoever waits for it', () => {
  const faults = fc.constantFrom({ method: 1 }, { method: null }, { params: [] }, { params: 'text' });
  const isAddressed = fc.property(commands, faults, (sent, fault) => {
    expect(read(JSON.stringify({ ...sent, ...fault }))).toEqual({
      command: { id: sent.id, sessionId: sent.sessionId, method: '', params: {} },
      code: 'BAD_REQUEST',
    });
  });
  fc.assert(isAddressed, RUNS);
});

test('params are refused past 300 levels, however deep they go', () => {
  const depths = fc.oneof(fc.integer({ min: 295, max: 305 }), fc.integer({ min: 2, max: 50_000 }));
  const isBounded = fc.property(depths, (depth) => {
    const params = `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
    expect(read(`{"id":1,"method":"A.b","params":${params}}`).code).toBe(depth > 300 ? 'TOO_LARGE' : undefined);
  });
  fc.assert(isBounded, { ...RUNS, numRuns: 100 });
});
