import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { hasErrno } from '../../protocol/errors/errno.ts';
import { installErrors } from '../../protocol/errors/install.ts';
import { RelayError } from '../../protocol/errors/relay-error.ts';
import type { Home } from '../../protocol/home.ts';
import type { AgentAppState, Report } from '../../protocol/install.ts';
import { shellWord } from '../../protocol/shell.ts';
import { readIfPresent, removeWithEmptyFolders, writeIfChanged } from '../files.ts';
import { installedPaths, isSetUp } from '../installation.ts';
import { type AgentHost, agentHosts } from './hosts.ts';
import { addMcpEntry, hasMcpEntry, removeMcpEntry } from './mcp-entry.ts';
import { SKILL_MARK, skillText } from './skill.ts';

export function agentApps(home: Home): AgentAppState[] {
  const { shim } = installedPaths(home);
  return agentHosts().map((host) => ({
    app: host.app,
    found: existsSync(host.dir),
    registered: attempt(
      [],
      () => readIfPresent(skillFile(host)) === skillText(shellWord(shim)) && hasMcpEntry(host, shim),
    ),
  }));
}

/** Gives one app the skill and the MCP entry, whether or not it was found. */
export function addAgentApp(home: Home, app: string): Report {
  const hosts = agentHosts();
  const wanted = app
    .trim()
    .toLowerCase()
    .replace(/[ -](code|cli)$/, '');
  const host = hosts.find((candidate) => candidate.app === wanted);
  if (wanted === 'paseo') throw installErrors.hostsOtherAgents('Paseo');
  if (!host)
    throw installErrors.unknownApp(
      app,
      hosts.map((known) => known.app),
    );
  if (!isSetUp(home)) throw installErrors.notSetUp(home.dir);
  const report: Report = { changes: [], warnings: [] };
  register(home, host, report);
  return report;
}

export function registerFoundApps(home: Home, report: Report): void {
  for (const host of agentHosts().filter(({ dir }) => existsSync(dir))) register(home, host, report);
}

/** Brings the skills of this installation up to date, and adds none. */
export function refreshSkills(home: Home, report: Report): void {
  for (const host of agentHosts())
    attempt(report.warnings, () => hasOurSkill(home, host) && writeSkill(home, host, report));
}

export function unregisterApps(home: Home, report: Report): void {
  for (const host of agentHosts()) {
    attempt(report.warnings, () => {
      if (!hasOurSkill(home, host)) return;
      removeWithEmptyFolders(skillFile(host), host.skillsDir.startsWith(host.dir) ? host.dir : homedir());
      report.changes.push(`Removed the skill ${skillFile(host)}`);
    });
    if (attempt(report.warnings, () => removeMcpEntry(host, installedPaths(home).shim))) {
      report.changes.push(`Removed the MCP entry from ${host.configFile}`);
    }
  }
}

function register(home: Home, host: AgentHost, report: Report): void {
  attempt(report.warnings, () => writeSkill(home, host, report));
  if (attempt(report.warnings, () => addMcpEntry(host, installedPaths(home).shim))) {
    report.changes.push(`Added the MCP entry to ${host.configFile}`);
  }
}

function writeSkill(home: Home, host: AgentHost, report: Report): void {
  const path = skillFile(host);
  if (readIfPresent(path)?.includes(SKILL_MARK) === false) throw installErrors.nameTaken(path);
  if (writeIfChanged(path, skillText(shellWord(installedPaths(home).shim))))
    report.changes.push(`Wrote the skill ${path}`);
}

function hasOurSkill(home: Home, host: AgentHost): boolean {
  const text = readIfPresent(skillFile(host)) ?? '';
  return text.includes(SKILL_MARK) && text.includes(shellWord(installedPaths(home).shim));
}

function skillFile({ skillsDir }: AgentHost): string {
  return join(skillsDir, 'chrome-relay', 'SKILL.md');
}

/** One app's broken or read-only file becomes a warning, and is no reason to leave the other apps out. */
function attempt(warnings: string[], step: () => unknown): boolean {
  try {
    return Boolean(step());
  } catch (error) {
    if (!(error instanceof RelayError) && !hasErrno(error, 'EACCES', 'EPERM', 'EROFS', 'EISDIR', 'ENOTDIR'))
      throw error;
    warnings.push((error as Error).message);
    return false;
  }
}
