import { cliErrors } from '../../protocol/errors/cli.ts';
import type { Settings } from '../../protocol/settings.ts';
import { command, done } from '../command.ts';
import { spelledLike } from '../parse.ts';
import { table } from '../terminal.ts';

export const settingCommands = {
  'config get': command({
    summary: 'Print one setting, or all',
    args: ['name?'],
    async run({ name }, relay) {
      const settings = await relay.call('settings.get', {});
      if (name === undefined) return done(table(Object.entries(settings).map((entry) => entry.map(String))), settings);
      const value = settings[settingNamed(name, settings)];
      return done(String(value), value);
    },
  }),

  'config set': command({
    summary: 'Change a setting. A list is separated by commas',
    args: ['name', 'value'],
    async run({ name: typed, value }, relay) {
      const changed = await relay.call('settings.set', { name: typed, value });
      const name = settingNamed(typed, changed);
      return done(`${name} is ${String(changed[name]) || 'empty'}.`, changed);
    },
  }),
};

function settingNamed(typed: string, settings: Settings): keyof Settings {
  const name = spelledLike(typed, Object.keys(settings));
  if (!name) throw cliErrors.unknownSetting(typed, Object.keys(settings));
  return name as keyof Settings;
}
