import { chmodSync, existsSync, lstatSync, mkdirSync, statSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { jsonConfig } from '../../relay/install/hosts/json-config.ts';
import { tomlConfig } from '../../relay/install/hosts/toml-config.ts';
import { shellWord } from '../../relay/protocol/shell.ts';
import { Machine } from './machine.ts';

const CONFIGS = {
  '.claude.json': '{\n  "numStartups": 12345678901234567890,\n  "projects": {"/p": {"mcpServers": {}}}\n}',
  '.codex/config.toml': '# mine\nmodel = "m"  # best\n\n[mcp_servers.other]\ncommand = "o"\n',
  '.cursor/mcp.json': '\uFEFF{\r\n\t"mcpServers": {\r\n\t\t// mine\r\n\t\t"other": {"command": "o"},\r\n\t}\r\n}\r\n',
  '.gemini/settings.json': '{"theme":"dark"}',
  '.config/opencode/opencode.jsonc': '// mine\n{\n    "mcp": { /* none yet */ }\n}\n',
};

describe('setup and uninstall', () => {
  let machine: Machine;
  beforeEach(async () => {
    machine = await Machine.create();
  });
  afterEach(() => machine.dispose());
  const setup = (...flags: string[]) => machine.json('setup', '--no-service', ...flags);
  const jsonIn = (name: string) => parseJsonc(machine.read(name).replace('\uFEFF', ''));

  test('each app that is found gets the skill and its entry, and gets its file back byte for byte', async () => {
    mkdirSync(machine.path('.claude'));
    for (const [name, text] of Object.entries(CONFIGS)) machine.write(name, text);
    await setup();

    const entry = (app: string) => ({ command: machine.shim, args: ['mcp', '--agent', app] });
    expect(jsonIn('.claude.json').mcpServers).toEqual({ 'chrome-relay': { type: 'stdio', ...entry('claude') } });
    expect(parseToml(machine.read('.codex/config.toml')).mcp_servers).toEqual({
      other: { command: 'o' },
      'chrome-relay': entry('codex'),
    });
    expect(jsonIn('.cursor/mcp.json').mcpServers).toEqual({ other: { command: 'o' }, 'chrome-relay': entry('cursor') });
    expect(jsonIn('.gemini/settings.json').mcpServers['chrome-relay']).toEqual(entry('gemini'));
    expect(jsonIn('.config/opencode/opencode.jsonc').mcp['chrome-relay']).toEqual({
      type: 'local',
      command: [machine.shim, 'mcp', '--agent', 'opencode'],
    });
    for (const folder of ['.claude', '.agents', '.cursor', '.config/opencode']) {
      expect(machine.read(`${folder}/skills/chrome-relay/SKILL.md`)).toMatch(/^---\nname: chrome-relay\ndescription: /);
      expect(machine.read(`${folder}/skills/chrome-relay/SKILL.md`)).toContain(
        `not on PATH, it is ${shellWord(machine.shim)}.`,
      );
    }
    expect((await setup()).changes).toEqual([]);

    await machine.json('uninstall');
    for (const [name, text] of Object.entries(CONFIGS)) expect(machine.read(name)).toBe(text);
  });

  test('a linked file stays a link and keeps its mode', async () => {
    machine.write('dotfiles/mcp.json', '{}\n');
    chmodSync(machine.path('dotfiles/mcp.json'), 0o640);
    mkdirSync(machine.path('.cursor'));
    symlinkSync('../dotfiles/mcp.json', machine.path('.cursor/mcp.json'));
    await setup();
    expect(machine.read('dotfiles/mcp.json')).toContain('chrome-relay');
    await machine.json('uninstall');
    expect(lstatSync(machine.path('.cursor/mcp.json')).isSymbolicLink()).toBe(true);
    expect(statSync(machine.path('dotfiles/mcp.json')).mode & 0o777).toBe(0o640);
    expect(machine.read('dotfiles/mcp.json')).toBe('{}\n');
  });

  test("broken files, and another program's entry and skill, are reported and left alone", async () => {
    const untouchable = {
      '.cursor/mcp.json': '{\n  "mcpServers": {\n    "a" 1',
      '.codex/config.toml': 'model = ',
      '.gemini/settings.json': '{"mcpServers": {"chrome-relay": {"command": "npx"}}}',
      '.claude/skills/chrome-relay/SKILL.md': 'theirs',
    };
    for (const [name, text] of Object.entries(untouchable)) machine.write(name, text);
    const warnings = (await setup()).warnings.join('\n');
    expect(warnings).toContain('mcp.json was left alone: line 3 is not valid JSON');
    for (const name of Object.keys(untouchable)) expect(warnings).toContain(`${name} was left alone`);
    expect(machine.read('.claude.json')).toContain('chrome-relay');
    expect((await machine.cli('agents', 'add', 'cursor')).code).toBe(1);
    await machine.json('uninstall');
    for (const [name, text] of Object.entries(untouchable)) expect(machine.read(name)).toBe(text);
  });

  test('--no-agents leaves every app out, and agents add takes in one', async () => {
    for (const folder of ['.claude', '.cursor']) mkdirSync(machine.path(folder));
    await setup('--no-agents');
    expect((await machine.json('agents', 'add', 'Claude Code')).changes).toHaveLength(2);
    expect(existsSync(machine.path('.cursor/mcp.json'))).toBe(false);
    const registered = (await machine.json('agents', 'list')).filter((app) => app.registered);
    expect(registered).toEqual([{ app: 'claude', found: true, registered: true }]);
    expect((await machine.cli('agents', 'add', 'emacs')).stderr).toMatch(/^BAD_REQUEST: .*claude, codex/);
  });
});

describe('editing in place', () => {
  const fields = { command: '/a "b"/c\\d', args: ['mcp'] };
  const json = jsonConfig('servers');

  test('any JSON, however it is laid out, gains the entry and then loses exactly that', () => {
    const object = fc.dictionary(fc.stringMatching(/^[a-z]{1,4}$/), fc.jsonValue({ maxDepth: 2 }), {
      minKeys: 1,
      maxKeys: 3,
    });
    const layout = fc.tuple(fc.constantFrom('', '  ', '\t'), fc.constantFrom('\n', '\r\n', ' // note, }\n'));
    fc.assert(
      fc.property(object, fc.option(object, { nil: undefined }), layout, (rest, servers, [indent, eol]) => {
        const text = JSON.stringify({ ...rest, servers }, null, indent).replaceAll('\n', eol);
        const edited = json.set(text, fields);
        expect(json.read(edited)).toEqual(fields);
        expect(json.remove(edited)).toBe(text);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test.each([
    ['{"servers":{"a":1,"chrome-relay":{}}}', '{"servers":{"a":1}}'],
    ['{"servers":{"a":1,"chrome-relay":{},"b":2}}', '{"servers":{"a":1,"b":2}}'],
    ['{"servers":{\n"a":1, // about a\n"chrome-relay":{}\n}}', '{"servers":{\n"a":1 // about a\n}}'],
    ['{"servers":{ // note\n"chrome-relay":{},"b":2}}', '{"servers":{ // note\n"b":2}}'],
  ])('an entry that the app has moved is taken out of %j', (text, expected) => {
    expect(json.remove(text)).toBe(expected);
  });

  test('what the person added to our entry outlasts a move of the command', () => {
    const toml =
      '[mcp_servers."chrome-relay"]\ncommand = "old"\n[mcp_servers.chrome-relay.env]\nA = "1"\n\n# next\n[b]\nc = 1\n';
    expect(tomlConfig.read(tomlConfig.set(toml, fields))).toEqual({ ...fields, env: { A: '1' } });
    expect(tomlConfig.remove(toml)).toBe('\n# next\n[b]\nc = 1\n');
    const text = '{"servers":{"chrome-relay":{"command":"old","timeout":5}}}';
    expect(json.read(json.set(text, fields))).toEqual({ ...fields, timeout: 5 });
  });

  test.each([
    'a = 1',
    'a = 1\n',
    'a = 1\n\n',
    'a = 1\r\n',
    '# only a note',
    'a = """\n[b]\n"""\n',
    'a = [\n  [1],\n]\n',
  ])('TOML %j gains the entry and then loses exactly that', (text) => {
    const edited = tomlConfig.set(text, fields);
    expect(tomlConfig.read(edited)).toEqual(fields);
    expect(tomlConfig.remove(edited).trimEnd()).toBe(text.trimEnd());
  });

  test.each(['mcp_servers = { a = { command = "o" } }\n', '[mcp_servers]\nchrome-relay = { command = "old" }\n'])(
    'TOML %j cannot take a table of ours, and says so',
    (text) => {
      expect(() => tomlConfig.set(text, fields)).toThrow(SyntaxError);
    },
  );
});
