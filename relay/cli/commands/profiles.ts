import type { ProfileState } from '../../protocol/state.ts';
import { command, done } from '../command.ts';
import { table } from '../terminal.ts';

export function profileRows(profiles: ProfileState[]) {
  return profiles.map(({ name, email, connected, isDefault, dedicated, outdated }) => [
    name,
    email !== name && email,
    connected ? 'connected' : 'offline',
    isDefault && 'default',
    dedicated && 'dedicated browser',
    outdated && 'old extension',
  ]);
}

export const profileCommands = {
  profiles: command({
    summary: 'List the Chrome profiles that have the extension',
    async run(_input, relay) {
      const { profiles } = await relay.call('status', {});
      return done(table(profileRows(profiles)) || 'There are none yet. See chrome-relay doctor.', profiles);
    },
  }),

  'profiles rename': command({
    summary: 'Give a profile another name',
    args: ['profile', 'name'],
    async run({ profile, name }, relay) {
      await relay.call('profiles.rename', { profile, name });
      return done(`${profile} is now called ${name}.`);
    },
  }),

  'profiles default': command({
    summary: 'Choose the profile that is used when none is named',
    args: ['profile'],
    async run({ profile }, relay) {
      await relay.call('profiles.setDefault', { profile });
      return done(`${profile} is the default profile.`);
    },
  }),

  'profiles forget': command({
    summary: 'Forget a profile that no longer has the extension',
    args: ['profile'],
    async run({ profile }, relay) {
      await relay.call('profiles.forget', { profile });
      return done(`Forgot ${profile}.`);
    },
  }),

  'browser start': command({
    summary: 'Start a dedicated browser, which keeps logins of its own',
    args: ['name'],
    options: { headless: { help: 'Without a window' } },
    async run({ name, headless }, relay) {
      const browser = await relay.call('browsers.start', { name, headless });
      return done(`${browser.name} is running${browser.headless ? ', headless' : ''}.`, browser);
    },
  }),

  'browser stop': command({
    summary: 'Stop a dedicated browser',
    args: ['name'],
    async run({ name }, relay) {
      await relay.call('browsers.stop', { name });
      return done(`Stopped ${name}. Its logins are kept.`);
    },
  }),

  'browser list': command({
    summary: 'List the dedicated browsers',
    async run(_input, relay) {
      const { browsers } = await relay.call('status', {});
      const rows = browsers.map(({ name, running, headless }) => [
        name,
        running ? 'running' : 'stopped',
        headless && 'headless',
      ]);
      return done(table(rows) || 'There are no dedicated browsers.', browsers);
    },
  }),
};
