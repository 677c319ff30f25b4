import { join } from 'node:path';
import type { Home } from '../../protocol/home.ts';
import { command, done } from '../command.ts';
import { loadInstall } from '../context.ts';

interface ServerBundle {
  serve(home: Home): Promise<void>;
}

export const serviceCommands = {
  start: command({
    summary: 'Start the relay',
    async run(_input, { home }) {
      const started = await (await loadInstall()).start(home);
      return done(`The relay is ${started ? 'now' : 'already'} running on port ${home.port}.`, { started });
    },
  }),

  stop: command({
    summary: 'Stop the relay until it is started again',
    async run(_input, { home }) {
      const stopped = await (await loadInstall()).stop(home);
      return done(
        `The relay ${stopped ? 'has stopped' : 'was not running'}. Nothing starts it until chrome-relay start.`,
        { stopped },
      );
    },
  }),

  serve: command({
    summary: 'Run the relay in the foreground',
    async run(_input, { home }) {
      const { serve }: ServerBundle = require(join(__dirname, 'server.cjs'));
      await serve(home);
    },
  }),
};
