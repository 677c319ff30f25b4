import { command, done } from '../command.ts';

function switchCommand(method: 'pause' | 'resume' | 'kill', summary: string, outcome: (whom: string) => string) {
  return command({
    summary,
    args: ['agent?'],
    async run({ agent }, relay) {
      return done(outcome((await relay.call(method, { agent })) ?? 'all agents'));
    },
  });
}

export const pauseCommands = {
  pause: switchCommand('pause', 'Pause one agent or all, keeping their tabs', (whom) => `Paused ${whom}.`),
  resume: switchCommand('resume', 'Let one agent or all go on', (whom) => `Resumed ${whom}.`),
  kill: switchCommand(
    'kill',
    'Close the tabs of one agent or all, disconnect, and stay paused',
    (whom) => `Closed the tabs of ${whom}. The pause holds until chrome-relay resume.`,
  ),
};
