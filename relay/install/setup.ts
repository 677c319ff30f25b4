import { existsSync } from 'node:fs';
import { RelayClient } from '../client/relay-client.ts';
import type { Home } from '../protocol/home.ts';
import type { Report, SetupReport } from '../protocol/install.ts';
import { ensureSecrets } from '../protocol/secrets.ts';
import { commandToType, installCommand } from './command.ts';
import { installExtension } from './extension-folder.ts';
import { registerFoundApps } from './hosts/register.ts';
import { installedPaths, installRecord } from './installation.ts';
import { chosenBrowser, isJobStale, launchAgentOf } from './job.ts';
import { buildOf, copyProgram, isInGuardedFolder, type Program, sourceOf } from './program.ts';
import { leaveOtherPort, restart, start } from './service.ts';

export interface SetupOptions {
  /** Start the relay, and on macOS have launchd keep it running. */
  service?: boolean;
  /** Give each agent app that is found the skill and the MCP entry. */
  agents?: boolean;
}

/** Brings the installation to where it should be. Run again, it changes nothing. */
export async function setup(
  home: Home,
  program: Program,
  { service = true, agents = true }: SetupOptions = {},
): Promise<SetupReport> {
  const report: Report = { changes: [], warnings: [] };
  if (!service && (await launchAgentOf(home)?.remove())) report.changes.push('Removed the LaunchAgent');
  if (await leaveOtherPort(home)) report.changes.push('Stopped the relay on its old port');
  const installed = installFiles(home, program, report);
  if (agents) registerFoundApps(home, report);
  const record = installRecord(home);
  record.save({ ...record.value, service, agents });
  if (service) await runService(home, installed, report);
  return { ...report, extensionDir: home.extensionDir, command: commandToType(home) };
}

/** Secrets, code, extension and command. Returns the installed copy. */
export function installFiles(home: Home, program: Program, report: Report): Program {
  const source = sourceOf(home, program);
  const installed = { ...source, dir: installedPaths(home).programDir };
  const record = installRecord(home);
  if (!existsSync(home.secretsFile)) report.changes.push(`Made the secrets in ${home.secretsFile}`);
  const { pairing } = ensureSecrets(home);
  if (copyProgram(home, source)) report.changes.push(`Copied the relay to ${installed.dir}`);
  if (installExtension(home, installed, pairing)) report.changes.push(`Wrote the extension to ${home.extensionDir}`);
  record.save({ ...record.value, source, browser: chosenBrowser() ?? record.value.browser });
  installCommand(home, installed, report);
  return installed;
}

async function runService(home: Home, installed: Program, report: Report): Promise<void> {
  const launchAgent = launchAgentOf(home);
  const isNewJob = isJobStale(home, installed);
  if (launchAgent && isInGuardedFolder(installed)) {
    report.warnings.push(
      `macOS may keep launchd from running ${installed.runtime}. Move it out of that folder and run set-up again.`,
    );
  }
  if (await start(home)) report.changes.push('Started the relay');
  const relay = await RelayClient.connect(home);
  const { build, agents } = await relay.call('status', {});
  if (build === buildOf(installed) && !isJobStale(home, installed)) relay.close();
  else if (agents.some((agent) => agent.working)) {
    relay.close();
    report.warnings.push('Agents are at work, so the old relay goes on. Run chrome-relay update.');
  } else {
    await restart(home, relay);
    report.changes.push('Restarted the relay');
  }
  if (launchAgent && isNewJob && !isJobStale(home, installed)) report.changes.push(`Wrote ${launchAgent.plistPath}`);
}
