import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConfigFormat, Entry } from './config-format.ts';
import { jsonConfig } from './json-config.ts';
import { tomlConfig } from './toml-config.ts';

/** Where an agent app looks for skills and MCP servers. */
export interface AgentHost {
  app: string;
  /** The app's own folder. That it exists is how the app is found. */
  dir: string;
  skillsDir: string;
  configFile: string;
  format: ConfigFormat;
  entry(command: string, args: string[]): Entry;
}

export function agentHosts(env = process.env): AgentHost[] {
  const inHome = (...names: string[]) => join(homedir(), ...names);
  const claude = env.CLAUDE_CONFIG_DIR || inHome('.claude');
  const codex = env.CODEX_HOME || inHome('.codex');
  const opencode = join(env.XDG_CONFIG_HOME || inHome('.config'), 'opencode');
  const commented = join(opencode, 'opencode.jsonc');
  const usual = { format: jsonConfig('mcpServers'), entry: (command: string, args: string[]) => ({ command, args }) };
  return [
    {
      ...usual,
      app: 'claude',
      dir: claude,
      skillsDir: join(claude, 'skills'),
      configFile: join(env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
      entry: (command, args) => ({ type: 'stdio', command, args }),
    },
    {
      ...usual,
      app: 'codex',
      dir: codex,
      skillsDir: inHome('.agents', 'skills'),
      configFile: join(codex, 'config.toml'),
      format: tomlConfig,
    },
    {
      ...usual,
      app: 'cursor',
      dir: inHome('.cursor'),
      skillsDir: inHome('.cursor', 'skills'),
      configFile: inHome('.cursor', 'mcp.json'),
    },
    {
      ...usual,
      app: 'gemini',
      dir: inHome('.gemini'),
      skillsDir: inHome('.agents', 'skills'),
      configFile: inHome('.gemini', 'settings.json'),
    },
    {
      app: 'opencode',
      dir: opencode,
      skillsDir: join(opencode, 'skills'),
      configFile: existsSync(commented) ? commented : join(opencode, 'opencode.json'),
      format: jsonConfig('mcp'),
      entry: (command, args) => ({ type: 'local', command: [command, ...args] }),
    },
  ];
}
