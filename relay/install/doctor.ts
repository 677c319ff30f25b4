import type { Home } from '../protocol/home.ts';
import type { Check } from './checks/check.ts';
import { installedChecks } from './checks/installed.ts';
import { runningChecks } from './checks/running.ts';
import type { Program } from './program.ts';

/** Looks, and changes nothing. The checks stand in the order in which to fix their faults. */
export async function doctor(home: Home, program: Program): Promise<Check[]> {
  return (await Promise.all([installedChecks(home, program), runningChecks(home, program)])).flat();
}

/** Makes each fix that can be made, once. One fix often cures several faults, so it looks again after each. */
export async function repairAll(home: Home, program: Program, onRepair: (check: Check) => void): Promise<void> {
  const tried = new Set<string>();
  for (;;) {
    const fault = (await doctor(home, program)).find(({ id, repair }) => repair && !tried.has(id));
    if (!fault) return;
    tried.add(fault.id);
    onRepair(fault);
    await fault.repair?.();
  }
}
