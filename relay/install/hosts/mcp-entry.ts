import { existsSync, lstatSync, rmSync } from 'node:fs';
import { installErrors } from '../../protocol/errors/install.ts';
import { readIfPresent, writeIfChanged } from '../files.ts';
import type { Entry } from './config-format.ts';
import type { AgentHost } from './hosts.ts';

const BYTE_ORDER_MARK = '\uFEFF';

/** Says whether the file had to change. */
export function addMcpEntry(host: AgentHost, shim: string): boolean {
  if (hasMcpEntry(host, shim)) return false;
  const present = readEntry(host);
  // An unrelated project on npm has the same name.
  if (present && !commandOf(present).endsWith('/bin/chrome-relay')) throw installErrors.nameTaken(host.configFile);
  const { mark, text } = readConfig(host);
  const edited = withText(host, () => host.format.set(text, entryFor(host, shim)));
  return writeIfChanged(host.configFile, mark + edited, existsSync(host.configFile) ? undefined : 0o600);
}

/** Arguments that the person added, such as `--profile`, do not make it another entry. */
export function hasMcpEntry(host: AgentHost, shim: string): boolean {
  const present = readEntry(host);
  return present !== undefined && commandOf(present) === shim;
}

/** Says whether there was an entry of this installation's. */
export function removeMcpEntry(host: AgentHost, shim: string): boolean {
  const { mark, text } = readConfig(host);
  if (!text.includes('chrome-relay') || !hasMcpEntry(host, shim)) return false;
  const rest = withText(host, () => host.format.remove(text));
  if (rest) writeIfChanged(host.configFile, mark + rest);
  else if (lstatSync(host.configFile).isSymbolicLink()) writeIfChanged(host.configFile, host.format.empty);
  else rmSync(host.configFile);
  return true;
}

/** Codex passes its MCP servers no marker, so every entry names its app. */
function entryFor(host: AgentHost, shim: string): Entry {
  return host.entry(shim, ['mcp', '--agent', host.app]);
}

function commandOf(entry: Entry): string {
  return String([entry.command].flat()[0]);
}

function readEntry(host: AgentHost): Entry | undefined {
  return withText(host, () => host.format.read(readConfig(host).text));
}

function readConfig({ configFile }: AgentHost): { mark: string; text: string } {
  const content = readIfPresent(configFile);
  if (content === undefined && lstatSync(configFile, { throwIfNoEntry: false })) {
    throw installErrors.unreadableConfig(configFile, 'it links to a file that does not exist');
  }
  if (content?.includes('\uFFFD')) throw installErrors.unreadableConfig(configFile, 'it is not UTF-8');
  const mark = content?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
  return { mark, text: content?.slice(mark.length) ?? '' };
}

function withText<Result>({ configFile }: AgentHost, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof SyntaxError ? installErrors.unreadableConfig(configFile, error.message) : error;
  }
}
