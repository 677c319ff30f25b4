import { appName } from '../../protocol/apps.ts';
import type { AgentState, RelayState } from '../../protocol/state.ts';
import { command, done } from '../command.ts';
import { oneLine, paragraphs, section, table } from '../terminal.ts';
import { profileRows } from './profiles.ts';
import { requestSections } from './requests.ts';

export const statusCommands = {
  status: command({
    summary: 'Show profiles, agents, their tabs and what waits for you',
    async run(_input, relay) {
      const state = await relay.call('status', {});
      return done(describe(state), state);
    },
  }),
};

function describe(state: RelayState): string {
  const { version, port, paused, pausedAgents, profiles, agents, refusals } = state;
  return paragraphs(
    `Chrome Relay ${version} on port ${port}${paused ? ' is PAUSED. Run chrome-relay resume to go on.' : ''}`,
    requestSections(state),
    section('Profiles', profileRows(profiles)) || 'No profile has the extension yet. See chrome-relay doctor.',
    agents.length > 0 ? `Agents\n${agents.map(describeAgent).join('\n')}` : 'No agent is connected.',
    section(
      'Paused, and not connected',
      pausedAgents.filter((id) => !agents.some((agent) => agent.id === id)).map((id) => [id]),
    ),
    section(
      'Refused',
      refusals.map(({ caller, reason, fix }) => [caller, `${reason} ${fix}`]),
    ),
  );
}

function describeAgent({ id, app, profile, cwd, paused, working, lastAction, tabs }: AgentState): string {
  const activity = paused ? 'paused' : working ? 'working' : 'idle';
  const last = lastAction && `last: ${lastAction.action} ${lastAction.host ?? ''}`.trim();
  const heading = [id, appName(app), activity, profile, cwd, last].filter(Boolean).join('  ');
  const rows = tabs.map((tab) => [
    tab.id,
    tab.title,
    tab.url,
    tab.sealed && 'sealed',
    tab.hiddenHosts.length > 0 && `hidden frames: ${tab.hiddenHosts.join(', ')}`,
  ]);
  return `  ${oneLine(heading)}\n${table(rows, '    ')}`.trimEnd();
}
