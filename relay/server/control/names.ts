import { appName, findApp } from '../../protocol/apps.ts';
import { serverErrors } from '../../protocol/errors/server.ts';
import type { AgentId, ProfileId } from '../../protocol/identity.ts';
import type { Services } from '../services.ts';

export function profileIdOf({ browsing }: Services, name: string | undefined): ProfileId | undefined {
  return name && browsing.profile(name).id;
}

export function profileNameOf({ browsing }: Services, profileId: ProfileId): string {
  return browsing.profileStates().find(({ id }) => id === profileId)?.name ?? profileId;
}

/** An agent's id, from all of it, its start, or its session's. A slip must not look like a pause that worked. */
export function agentIdOf({ browsing, callers, guard }: Services, typed: string): AgentId {
  const known = new Set([
    ...browsing.agentStates().map(({ id }) => id),
    ...guard.pauses.agents,
    ...[...guard.requests.pending(), ...guard.requests.missed()].map(({ agent }) => agent),
    ...guard.grants.list().allowances.map(({ agent }) => agent),
    ...callers.keys.list().map(({ name }) => `key:${name}`),
  ]);
  if (known.has(typed)) return typed;
  const matches = [...known].filter((id) => id.startsWith(typed) || id.includes(`:${typed}`));
  if (matches.length > 1) throw serverErrors.ambiguousAgent(typed, matches);
  if (matches[0]) return matches[0];
  // Such an app's agents are its sessions, so its bare name would stand for none of them.
  if (findApp(typed)?.sessionVariable) throw serverErrors.noSessionOf(appName(typed));
  // One that has not connected yet.
  const [app = ''] = typed.split(':', 1);
  if (findApp(app) || guard.settings.value.allowedApps.includes(app) || typed === 'key:me') return typed;
  throw serverErrors.noSuchAgent(typed);
}
