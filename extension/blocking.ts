import pLimit from 'p-limit';
import type { HostRule } from '../relay/protocol/rules.ts';
import { heldTabs } from './held-tabs.ts';
import { readPairing } from './profile.ts';

type Rule = chrome.declarativeNetRequest.Rule;

const inTurn = pLimit(1);

/** A longer expression is more than Chrome will compile. */
const MOST_DOTS = 12;

/** A condition that names no types leaves out page loads. */
const resourceTypes = Object.values(chrome.declarativeNetRequest.ResourceType);

export async function setBlockRules(rules: readonly HostRule[]): Promise<void> {
  await chrome.storage.session.set({ rules });
  await applyBlockRules();
}

/** Chrome keeps these rules while the relay is down and while the debugger is detached. */
export function applyBlockRules(): Promise<void> {
  return inTurn(async () => {
    const [{ rules = [] }, { port }, old] = await Promise.all([
      chrome.storage.session.get<{ rules?: HostRule[] }>('rules'),
      readPairing(),
      chrome.declarativeNetRequest.getSessionRules(),
    ]);
    const tabIds = [...heldTabs].filter(([, { shown }]) => !shown).map(([tabId]) => tabId);
    const ownPort = { regexFilter: `^[a-z]+://([^/]*@)?(127\\.[0-9.]+|[^/]*localhost\\.?):${port}/` };
    const addRules = [{ priority: 1000, blocks: true, match: ownPort }, ...bundle(rules)].map(
      ({ priority, blocks, match }, index): Rule => ({
        id: index + 1,
        priority,
        action: { type: blocks ? 'block' : 'allow' },
        condition: { ...match, tabIds, resourceTypes },
      }),
    );
    await chrome.declarativeNetRequest.updateSessionRules({
      removeRuleIds: old.map(({ id }) => id),
      addRules: tabIds.length > 0 ? addRules : [],
    });
  });
}

/** Chrome limits the number of rules, but not the hosts in one. So hosts that are equally specific share a rule. */
function bundle(rules: readonly HostRule[]) {
  const bundlesByKind = new Map<string, { priority: number; blocks: boolean; match: Rule['condition'] }>();
  for (const [pattern, level] of rules) {
    const host = pattern.replace(/^\*\./, '');
    const dots = host.split('.').length - 1;
    const isExact = host === pattern;
    const kind = { priority: 2 * dots + (isExact ? 2 : 1), blocks: level === 'blocked' };
    // `requestDomains` takes in subdomains too, which the number of dots in the name then rules out.
    const regexFilter =
      isExact && dots < MOST_DOTS ? `^[a-z]+://([^/]*@)?([^./@]+\\.){${dots}}[^./@]+\\.?(:\\d+)?/` : undefined;
    const key = JSON.stringify(kind);
    const shared = bundlesByKind.get(key) ?? { ...kind, match: { regexFilter, requestDomains: [] } };
    shared.match.requestDomains?.push(host);
    bundlesByKind.set(key, shared);
  }
  return bundlesByKind.values();
}
