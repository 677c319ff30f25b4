import type { HostRule } from '../relay/protocol/rules.ts';
import { heldTabs } from './held-tabs.ts';
import { readPairing } from './profile.ts';
import { serial } from './support.ts';

type Rule = chrome.declarativeNetRequest.Rule;

const inTurn = serial();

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
    const conditions = [
      { blocks: true, match: { regexFilter: `^[a-z]+://([^/]*@)?(127\\.[0-9.]+|[^/]*localhost\\.?):${port}/` } },
      ...rules.map(([host, level]) => ({ blocks: level === 'blocked', match: matchFor(host) })),
    ];
    const addRules = conditions.map(
      ({ blocks, match }, index): Rule => ({
        id: index + 1,
        priority: conditions.length - index,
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

function matchFor(host: string): Rule['condition'] {
  if (host.startsWith('*.')) return { requestDomains: [host.slice(2)] };
  // `requestDomains` takes in subdomains too, so the filter pins where the name starts, after any credentials.
  const name = host.replace(/[.[\]]/g, '\\$&');
  return { regexFilter: `^[a-z]+://([^/]*@)?${name}\\.?[:/]`, isUrlFilterCaseSensitive: true };
}
