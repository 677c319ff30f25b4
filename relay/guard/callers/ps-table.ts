import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { callerErrors } from '../../protocol/errors/callers.ts';
import { MAX_ANCESTORS, type ProcessInfo, type ProcessTable, pickVariables } from './process-table.ts';

const WITH_ENVIRONMENT = process.platform === 'darwin' ? '-E' : 'e';

/** macOS, through `lsof` and `ps`. */
export const psTable: ProcessTable = {
  async ownerOf({ localPort, remotePort }, candidate) {
    const only = candidate ? ['-a', '-p', String(candidate)] : [];
    const listing = await run('lsof', '-nPw', ...only, `-iTCP@127.0.0.1:${remotePort}`, '-sTCP:ESTABLISHED', '-Fpn');
    // Both ends are listed. The caller's has its own port on the left.
    const farEnd = `\nn127.0.0.1:${remotePort}->127.0.0.1:${localPort}\n`;
    const owner = listing.split(/^p/m).find((files) => files.includes(farEnd));
    return owner ? Number.parseInt(owner, 10) : undefined;
  },

  async lineageOf(start) {
    const all = byPid(await run('ps', '-A', '-ww', '-o', 'pid=', '-o', 'ppid=', '-o', 'tty=', '-o', 'comm='));
    const chain = [];
    for (let pid = start; pid > 0 && chain.length < MAX_ANCESTORS; ) {
      const [, parent, terminal = '?', path] = /^(\d+) +(\S+) +(.*)/.exec(all.get(pid) ?? '') ?? [];
      if (path === undefined) break;
      chain.push({ pid, path, hasTerminal: !terminal.startsWith('?') });
      pid = Number(parent);
    }
    if (chain.length === 0) return [];

    const columns = ['-ww', '-o', 'pid=', '-o', 'command=', '-p', chain.map(({ pid }) => pid).join()];
    // `ps` runs arguments and environment together. Only the difference between the two listings tells them apart.
    const [bare, full] = await Promise.all([run('ps', ...columns), run('ps', WITH_ENVIRONMENT, ...columns)]);
    const [commands, withEnvironment] = [byPid(bare), byPid(full)];
    return chain.map(({ pid, path, hasTerminal }): ProcessInfo => {
      const command = commands.get(pid) ?? '';
      const environment = withEnvironment.get(pid)?.slice(command.length) ?? '';
      const env = pickVariables(environment.split(/ (?=[^ =]+=)/));
      return { pid, program: basename(path), args: argumentsOf(command, path), env, hasTerminal };
    });
  },

  async cwdOf(pid) {
    return /^n(\/.*)/m.exec(await run('lsof', '-nPw', '-a', '-p', String(pid), '-d', 'cwd', '-Fn'))?.[1];
  },
};

/** On macOS `comm` is the whole first argument, so a space in it, as in `Application Support`, separates nothing. */
function argumentsOf(command: string, comm: string): string[] {
  const [, ...others] = command.slice(comm.length).split(' ');
  return `${command} `.startsWith(`${comm} `) ? [comm, ...others] : command.split(' ');
}

function byPid(listing: string): Map<number, string> {
  return new Map([...listing.matchAll(/^ *(\d+) +(.*)/gm)].map(([, pid, rest = '']) => [Number(pid), rest]));
}

/** Outside a UTF-8 locale both tools escape every letter that is not ASCII. */
const TOOL_ENV = { PATH: '/usr/sbin:/usr/bin:/bin', LC_ALL: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8' };

function run(tool: string, ...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(tool, args, { env: TOOL_ENV, timeout: 10_000, maxBuffer: 2 ** 26 }, (error, output) => {
      // Both exit with 1 when they find nothing.
      if (error && error.code !== 1) reject(callerErrors.lookUpFailed(tool, String(error.code ?? error.signal)));
      else resolve(output);
    });
  });
}
