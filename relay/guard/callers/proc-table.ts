import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { hasErrno } from '../../protocol/errors/errno.ts';
import { type Connection, type Lineage, MAX_ANCESTORS, type ProcessTable, pickVariables } from './process-table.ts';

/** Linux. `/proc` is in memory, so synchronous reads are several times quicker than a trip through the thread pool. */
export const procTable: ProcessTable = {
  async ownerOf(connection, candidate) {
    const inode = findInode('tcp', connection) ?? findInode('tcp6', connection);
    if (!inode) return undefined;
    for (const pid of candidate ? [candidate] : newestFirst()) {
      const descriptors = ifVisible(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
      if (descriptors.some((fd) => link(pid, `fd/${fd}`) === `socket:[${inode}]`)) return pid;
      await nextTurn();
    }
    return undefined;
  },

  async lineageOf(start) {
    const lineage: Lineage = [];
    for (let pid = start; pid > 0 && lineage.length < MAX_ANCESTORS; ) {
      // The name is the process's own choice, and may hold spaces and brackets.
      const [, name, parent, terminal] = /^\d+ \((.*)\) \S+ (\d+) \S+ \S+ (\S+) /s.exec(text(pid, 'stat')) ?? [];
      if (name === undefined) break;
      lineage.push({
        pid,
        program: basename(link(pid, 'exe')?.replace(/ \(deleted\)$/, '') ?? name),
        args: text(pid, 'cmdline').split('\0').filter(Boolean),
        env: pickVariables(text(pid, 'environ').split('\0')),
        hasTerminal: terminal !== '0',
      });
      pid = Number(parent);
    }
    return lineage;
  },

  cwdOf: async (pid) => link(pid, 'cwd'),
};

function findInode(table: string, { localPort = 0, remotePort = 0 }: Connection): string | undefined {
  const loopback = (port: number) => `\\w*0100007F:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  const row = new RegExp(`: ${loopback(remotePort)} ${loopback(localPort)}(?: +\\S+){6} +([1-9]\\d*)`);
  return row.exec(text('net', table))?.[1];
}

function newestFirst(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger).reverse();
}

function text(folder: number | string, file: string): string {
  return ifVisible(() => readFileSync(`/proc/${folder}/${file}`, 'utf8')) ?? '';
}

function link(pid: number, file: string): string | undefined {
  return ifVisible(() => readlinkSync(`/proc/${pid}/${file}`));
}

/** Processes end at any moment, and those of other users are closed to us. */
function ifVisible<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (hasErrno(error, 'ENOENT', 'ESRCH', 'EACCES', 'EPERM')) return undefined;
    throw error;
  }
}
