import type { SiteRule } from '../../protocol/control.ts';
import { cliErrors } from '../../protocol/errors/cli.ts';
import { command, done } from '../command.ts';
import { numberFrom } from '../parse.ts';
import { paragraphs, section, table } from '../terminal.ts';
import { localTime } from '../time.ts';

const SCOPE = { profile: { value: 'PROFILE', help: 'Only in this profile, and not in every one' } };

function ruleRow({ host, level, profile, agent, account }: SiteRule) {
  return [host, level, profile ?? 'every profile', agent && `only ${agent}`, account && `Google account ${account}`];
}

export const siteCommands = {
  'sites list': command({
    summary: 'List the site rules',
    async run(_input, relay) {
      const sites = await relay.call('sites.list', {});
      const allowances = sites.allowances.map(({ agent, until }) => [agent, `until ${localTime(until)}`]);
      const rules = table(sites.rules.map(ruleRow)) || 'There are no rules, so every site asks.';
      return done(paragraphs(rules, section('May use every unblocked site', allowances)), sites);
    },
  }),

  'sites allow': command({
    summary: "Let agents use a host, or '*.example.com'",
    args: ['host'],
    options: {
      'read-only': { help: 'Only to open and read' },
      account: { value: 'EMAIL', help: "The Google account to choose there, in place of the profile's own" },
      ...SCOPE,
    },
    async run({ host, profile, account, 'read-only': readOnly }, relay) {
      if (account !== undefined && !account.includes('@')) {
        throw cliErrors.usage('sites allow', '--account must be a whole email address');
      }
      const rule = await relay.call('sites.set', { host, level: readOnly ? 'read' : 'act', profile, account });
      return done(table([ruleRow(rule)]), rule);
    },
  }),

  'sites block': command({
    summary: "Keep agents' tabs from ever contacting a host",
    args: ['host'],
    options: SCOPE,
    async run({ host, profile }, relay) {
      const rule = await relay.call('sites.set', { host, level: 'blocked', profile });
      return done(table([ruleRow(rule)]), rule);
    },
  }),

  'sites forget': command({
    summary: 'Remove a rule, so that the host asks again',
    args: ['host'],
    options: { ...SCOPE, agent: { value: 'AGENT', help: "Only this agent's grant" } },
    async run({ host, profile, agent }, relay) {
      await relay.call('sites.forget', { host, profile, agent });
      return done(`Forgot ${host}.`);
    },
  }),

  'sites allow-all': command({
    summary: 'Let one agent use every unblocked host for a time',
    args: ['agent'],
    options: { minutes: { value: 'N', help: 'For how long, at most 1440. With 0 it ends now' } },
    async run({ agent, minutes: typed }, relay) {
      if (typed === undefined) throw cliErrors.usage('sites allow-all', '--minutes is missing');
      const minutes = numberFrom('--minutes', typed);
      await relay.call('sites.allowAll', { agent, minutes });
      return done(`${agent} ${minutes > 0 ? `may use every unblocked site for ${minutes} min` : 'has to ask again'}.`);
    },
  }),
};
