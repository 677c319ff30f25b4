import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { startKeychain } from '../../support/keychain.ts';
import { eventually } from '../../support/processes.ts';
import { Stage } from '../../support/stage.ts';
import { App } from './app.ts';
import { Dunst } from './dunst.ts';

export const PROFILE = 'you@company.test';

/** The person's set-up with the app running in it, on a session bus with a keychain and a notification daemon. */
export class AppStage extends Stage {
  app!: App;
  dunst!: Dunst;

  override async start() {
    const bus = await startKeychain();
    this.own({ dispose: bus.stop });
    await super.start({ relayEnv: bus.env });
    await this.person.cli('setup', '--no-service', '--no-agents');
    await this.person.call('profiles.rename', { profile: (await this.status()).profiles[0].id, name: PROFILE });
    this.dunst = this.own(await new Dunst(this.relay.env).start());
    this.own({ dispose: () => this.app?.dispose() });
    // A relay that the app started goes first: it has inherited pipes whose end Playwright waits for.
    this.own({ dispose: () => this.person.cli('stop') });
    await this.startApp();
    return this;
  }

  async startApp(flags?: string[]) {
    this.app = new App();
    await this.app.start(this.relay.env, flags);
    await eventually(async () => (await this.app.tray()).icon !== 'down');
  }

  /** An agent at work in a folder of this name, inside the person's home. */
  startAgentIn(folder: string, app = 'claude') {
    const cwd = join(this.relay.env.HOME, 'code', folder);
    mkdirSync(cwd, { recursive: true });
    return this.startAgent({ cwd, app });
  }

  /** Has an agent ask for a host. `loaded` settles when its navigation does. */
  async askFor(agent, host: string) {
    const page = await (await agent.cdp()).open();
    const loaded = page.goto(this.site.url('/', host)).then(
      () => 'loaded',
      (error) => error.message,
    );
    const request = await eventually(async () => (await this.status()).requests.find((each) => each.host === host));
    return { page, loaded, request };
  }

  /** Leaves nobody connected, paused or waiting, and nothing on the screen. */
  async reset() {
    await this.person.call('kill');
    await this.person.call('resume');
    for (const { id } of (await this.status()).requests) await this.person.call('requests.deny', { id });
    await this.app.closeWindow();
    await this.app.closePopover();
    await this.desktop.run('xdotool', 'mousemove', '0', '450');
    await this.dunst.clear();
  }
}
