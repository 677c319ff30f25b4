import { readFileSync } from 'node:fs';
import { hasErrno } from '../protocol/errors/errno.ts';

/** A process that has exited but that nobody collects, as in a container without init, counts as gone. */
export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch (error) {
    if (hasErrno(error, 'ESRCH', 'ENOENT', 'EPERM')) return false;
    throw error;
  }
}
