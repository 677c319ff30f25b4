import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { appName } from '../../protocol/apps.ts';
import { installErrors } from '../../protocol/errors/install.ts';
import type { Home } from '../../protocol/home.ts';
import type { Report } from '../../protocol/install.ts';
import { command, done } from '../command.ts';
import { loadInstall } from '../context.ts';
import { paragraphs, remark, section, table } from '../terminal.ts';

export const installCommands = {
  setup: command({
    summary: 'Install the service, extension folder, command, skill and MCP entries',
    options: {
      'no-service': { help: 'Do not start the relay or give it to launchd. Commands start it when they need it' },
      'no-agents': { help: 'Leave the configuration of agent apps alone' },
    },
    async run(flags, { home }) {
      if (await ranByNewerCode(home)) return;
      const { loadUnpackedStep, programAt, setup } = await loadInstall();
      const options = { service: !flags['no-service'], agents: !flags['no-agents'] };
      const report = await setup(home, programAt(__dirname), options);
      const manualStep = `One step is yours, once in each Chrome profile that agents may use:\n  ${loadUnpackedStep(home)}`;
      return done(paragraphs(describe(report, 'Everything was already set up.'), manualStep), report);
    },
  }),

  'extension path': command({
    summary: 'Print the folder to give to "Load unpacked"',
    async run(_input, { home }) {
      if (!existsSync(home.extensionDir)) throw installErrors.notSetUp(home.dir);
      return done(home.extensionDir, { path: home.extensionDir });
    },
  }),

  'agents add': command({
    summary: 'Give one agent app the skill and the MCP entry',
    args: ['app'],
    async run({ app }, { home }) {
      const report = (await loadInstall()).addAgentApp(home, app);
      return { ...done(describe(report, 'It has both already.'), report), failed: report.warnings.length > 0 };
    },
  }),

  'agents list': command({
    summary: 'List the agent apps, and which have both',
    async run(_input, { home }) {
      const apps = (await loadInstall()).agentApps(home);
      const rows = apps.map(({ app, found, registered }) => [
        app,
        appName(app),
        registered ? 'registered' : found ? 'found, not registered' : 'not found',
      ]);
      return done(table(rows), apps);
    },
  }),

  update: command({
    summary: 'Move the relay and the extensions to new code, once no agent is working',
    async run(_input, { home }) {
      if (await ranByNewerCode(home)) return;
      const { programAt, update } = await loadInstall();
      const report = await update(home, programAt(__dirname), () => remark('Waiting until no agent is working...'));
      return done(describe(report, 'Everything runs the current code.'), report);
    },
  }),

  uninstall: command({
    summary: 'Remove everything but your data',
    async run(_input, { home }) {
      const report = await (await loadInstall()).uninstall(home);
      const text = paragraphs(
        describe(report, `Nothing is installed in ${home.dir}.`),
        report.kept.length > 0 && `Your data stays in ${home.dir}: ${report.kept.join(', ')}`,
        report.changes.length > 0 &&
          'Left for you: remove the extension on chrome://extensions in each profile, and quit the menu-bar app.',
      );
      return done(text, report);
    },
  }),
};

function describe({ changes, warnings }: Report, unchanged: string): string {
  const rows = (lines: string[]) => lines.map((line) => [line]);
  return paragraphs(table(rows(changes)), section('Needs your attention', rows(warnings))) || unchanged;
}

/** New code knows best how it is installed, so an old copy hands the command to the build that it came from. */
async function ranByNewerCode(home: Home): Promise<boolean> {
  const { needsUpdate, programAt, sourceOf } = await loadInstall();
  const program = programAt(__dirname);
  const source = sourceOf(home, program);
  if (source === program || !needsUpdate(home, program)) return false;
  const { spawnSync } = await import('node:child_process');
  const args = [join(source.dir, 'cli.cjs'), ...process.argv.slice(2)];
  process.exitCode = spawnSync(source.runtime, args, { stdio: 'inherit' }).status ?? 1;
  return true;
}
