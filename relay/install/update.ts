import { existsSync } from 'node:fs';
import { installErrors } from '../protocol/errors/install.ts';
import type { Home } from '../protocol/home.ts';
import type { Report } from '../protocol/install.ts';
import { refreshSkills } from './hosts/register.ts';
import { isSetUp } from './installation.ts';
import { isJobStale } from './job.ts';
import { buildOf, installedProgram, type Program, sourceOf } from './program.ts';
import { connectIfUp, requireOwnPort, restart } from './service.ts';
import { installFiles } from './setup.ts';

/** The installed copy is not this code, or its runtime has moved. */
export function needsUpdate(home: Home, program: Program): boolean {
  const installed = installedProgram(home);
  if (!installed) return false;
  return buildOf(installed) !== buildOf(sourceOf(home, program)) || !existsSync(installed.runtime);
}

/**
 * Installs this code, and restarts a running relay on it once no agent is working.
 * The new relay has each extension reload itself, so their folder is replaced first.
 */
export async function update(home: Home, program: Program, onWait?: () => void): Promise<Report> {
  if (!isSetUp(home)) throw installErrors.notSetUp(home.dir);
  requireOwnPort(home);
  const report: Report = { changes: [], warnings: [] };
  const installed = installFiles(home, program, report);
  refreshSkills(home, report);
  const running = await connectIfUp(home);
  if (!running) return report;
  const { build, agents } = await running.call('status', {});
  if (build === buildOf(installed) && !isJobStale(home, installed)) {
    running.close();
    return report;
  }
  if (agents.some((agent) => agent.working)) onWait?.();
  await restart(home, running);
  report.changes.push('Restarted the relay. Each extension reloads once no agent has a tab in its profile');
  return report;
}
