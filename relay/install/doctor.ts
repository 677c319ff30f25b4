import type { Home } from '../protocol/home.ts';
import type { Check } from './checks/check.ts';
import { installedChecks } from './checks/installed.ts';
import { runningChecks } from './checks/running.ts';
import type { Program } from './program.ts';

/** Looks, and changes nothing. The checks stand in the order in which to fix their faults. */
export async function doctor(home: Home, program: Program): Promise<Check[]> {
  return (await Promise.all([installedChecks(home, program), runningChecks(home, program)])).flat();
}
