import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { appName } from '../../protocol/apps.ts';
import { findBrowser } from '../../protocol/find-browser.ts';
import type { Home } from '../../protocol/home.ts';
import { readSecrets } from '../../protocol/secrets.ts';
import { commandToType } from '../command.ts';
import { isPaired } from '../extension-folder.ts';
import { addAgentApp, agentApps } from '../hosts/register.ts';
import { installedPaths, installRecord } from '../installation.ts';
import { launchAgentOf } from '../job.ts';
import { buildOf, installedProgram, type Program } from '../program.ts';
import { wasStopped } from '../service.ts';
import { setup } from '../setup.ts';
import { needsUpdate, update } from '../update.ts';
import { type Check, check, type Fault } from './check.ts';

/** What can be told from the files alone. */
export function installedChecks(home: Home, program: Program): Promise<Check[]> {
  const bySetup = (detail: string): Fault => ({
    detail,
    fix: 'Run chrome-relay setup.',
    repair: () => {
      const { service, agents } = installRecord(home).value;
      return setup(home, program, { service, agents });
    },
  });
  const { shim } = installedPaths(home);

  return Promise.all([
    check('secrets', 'Secrets', () => {
      if (!readSecrets(home)) return bySetup(`There are none in ${home.dir}.`);
      const open = [home.dir, home.secretsFile].find((path) => statSync(path).mode & 0o077);
      return open ? bySetup(`Other users can read ${open}.`) : `Private, in ${home.dir}`;
    }),

    check('program', 'Installed code', () => {
      const installed = installedProgram(home);
      if (!installed || !existsSync(join(installed.dir, 'server.cjs'))) return bySetup('It is missing.');
      if (!needsUpdate(home, program)) return `Build ${buildOf(installed)}`;
      const detail = existsSync(installed.runtime)
        ? 'There is other code to install.'
        : `${installed.runtime} is gone.`;
      return { detail, fix: 'Run chrome-relay update.', repair: () => update(home, program) };
    }),

    check('extension', 'Extension folder', () => {
      if (!existsSync(join(home.extensionDir, 'manifest.json'))) return bySetup(`${home.extensionDir} is missing.`);
      const paired = isPaired(home, readSecrets(home)?.pairing ?? '');
      return paired ? home.extensionDir : bySetup('It is paired with another port or secret.');
    }),

    check('command', 'Command', () => (existsSync(shim) ? commandToType(home) : bySetup(`${shim} is missing.`))),

    check('service', 'Service', async () => {
      const launchAgent = launchAgentOf(home);
      if (wasStopped(home)) return 'Stopped until it is started again';
      if (!launchAgent) return 'Commands start the relay when it is down';
      return (await launchAgent.isLoaded()) ? launchAgent.plistPath : bySetup('launchd does not have the job.');
    }),

    check('browser', 'Browser', () => {
      const chosen = process.env.CHROME_RELAY_BROWSER ?? installRecord(home).value.browser;
      return (
        findBrowser({ ...process.env, CHROME_RELAY_BROWSER: chosen }) ?? {
          detail: chosen ? `${chosen} cannot be run.` : 'Neither Chrome nor Chromium was found.',
          fix: 'Install Chrome, or set CHROME_RELAY_BROWSER to its path and run chrome-relay setup.',
        }
      );
    }),

    ...agentApps(home)
      .filter(({ found }) => found)
      .map(({ app, registered }) =>
        check(`agent:${app}`, appName(app), () => {
          if (registered) return 'Has the skill and the MCP entry';
          if (!installRecord(home).value.agents) return 'Left out by setup --no-agents';
          return {
            detail: 'Its skill or MCP entry is missing or old.',
            fix: `Run chrome-relay agents add ${app}.`,
            repair: async () => addAgentApp(home, app),
          };
        }),
      ),
  ]);
}
