import type { AuditEntry } from '../../protocol/audit-entry.ts';
import { command, done } from '../command.ts';
import { numberFrom } from '../parse.ts';
import { remark, table } from '../terminal.ts';
import { localTime, timeFrom } from '../time.ts';

export const auditCommands = {
  audit: command({
    summary: 'Show what agents did',
    notes: 'Show the latest actions, newest last. A TIME is like 2h, 3 days, yesterday, 14:30 or 2027-01-31 14:30.',
    options: {
      agent: { value: 'AGENT', help: 'An agent, or an app such as claude' },
      host: { value: 'HOST', help: 'Only on this host' },
      since: { value: 'TIME', help: 'From this time on' },
      until: { value: 'TIME', help: 'Up to this time, or to the end of this day' },
      search: { value: 'TEXT', help: 'Only entries that hold this text' },
      limit: { value: 'N', help: 'At most this many (default 100)' },
    },
    async run({ agent, host, since, until, search, limit }, relay) {
      const { entries, cursor } = await relay.call('audit.query', {
        agent,
        host,
        text: search,
        since: since === undefined ? undefined : timeFrom('since', since).toISOString(),
        until: until === undefined ? undefined : timeFrom('until', until).toISOString(),
        limit: limit === undefined ? undefined : numberFrom('--limit', limit),
      });
      if (cursor) remark(`These are the latest ${entries.length}. Raise --limit for more.`);
      entries.reverse();
      return done(table(entries.map(rowOf)) || 'There are no such entries.', entries);
    },
  }),
};

function rowOf({ time, agent, action, outcome, url, target }: AuditEntry) {
  return [localTime(time), agent.id, action, outcome, url, target];
}
