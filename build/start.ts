import { RelayClient } from '../relay/client/relay-client.ts';
import { loadUnpackedStep, programAt, setup } from '../relay/install/index.ts';
import { RelayError } from '../relay/protocol/errors/relay-error.ts';
import { findBrowser } from '../relay/protocol/find-browser.ts';
import { homeFromEnv } from '../relay/protocol/home.ts';
import { ensureDebianPackages } from './debian.ts';
import { openApp } from './open-app.ts';
import { DIST } from './sources.ts';
import { tryOut } from './try-out.ts';

const say = (...lines: string[]) => console.log(`\n${lines.join('\n')}`);

async function start(): Promise<void> {
  const home = homeFromEnv();
  if (!findBrowser() && !process.env.CHROME_RELAY_BROWSER) ensureDebianPackages(['chromium']);
  await import('./main.ts');

  const { changes, warnings, command } = await setup(home, programAt(DIST));
  say(...changes, ...warnings, `Chrome Relay is running on 127.0.0.1:${home.port}.`);

  const relay = await RelayClient.connect(home);
  try {
    const { profiles } = await relay.call('status', {});
    const own = profiles.filter((profile) => !profile.dedicated);
    if (own.length > 0) {
      say(`Profiles: ${own.map((profile) => profile.name).join(', ')}`);
      // Profiles are remembered through an uninstall, after which the extension is gone.
      if (!own.some((profile) => profile.connected)) {
        say('None is connected yet. If Chrome no longer has the extension:', `  ${loadUnpackedStep(home)}`);
      }
    } else {
      say('No Chrome profile has the extension yet, so a dedicated browser named "try" stands in.');
      await tryOut(home, relay).then(
        ({ proof, line }) =>
          say(
            `Through the relay it opened a local page, which reads: ${proof}`,
            '',
            'Paste this into any shell to drive it. In place of eval, try open URL, snapshot -i or close:',
            `  ${line}`,
          ),
        fail,
      );
      if (process.platform === 'darwin') {
        say(
          'While "try" runs, macOS may send it your links and your clicks on Chrome\'s Dock icon. To close it:',
          `  ${command} browser stop try`,
        );
      }
      say('One step is yours, to let agents use your own Chrome:', `  ${loadUnpackedStep(home)}`);
    }
  } finally {
    relay.close();
  }

  say(await openApp());
  say(`To stop:      ${command} stop`, `To uninstall: ${command} uninstall`);
}

function fail(error: unknown): void {
  console.error(error instanceof RelayError ? `\n${error.message}` : error);
  process.exitCode = 1;
}

await start().catch(fail);
