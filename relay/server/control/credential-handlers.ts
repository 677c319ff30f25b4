import { TRY } from '../../guard/callers/keys.ts';
import { KEY_PREFIX } from '../../protocol/control-wire.ts';
import { callerErrors } from '../../protocol/errors/callers.ts';
import { serverErrors } from '../../protocol/errors/server.ts';
import { devToolsUrl, inProfile } from '../admission.ts';
import type { CallContext, Handlers } from './handlers.ts';
import { profileNameOf } from './names.ts';

function credentials(
  { home }: CallContext,
  profile: string,
  query: { token: string; profile?: string; session?: string },
) {
  return { url: devToolsUrl(`127.0.0.1:${home.port}`, query), token: query.token, profile };
}

export const credentialHandlers = {
  async credentials({ profile, session, audience }, context) {
    const { browsing, callers, visitor } = context;
    if (audience === 'me') await visitor.requirePerson();
    // A key gets itself back, and nothing that reaches further.
    if (visitor.token) {
      const caller = inProfile(context, await visitor.caller(), profile);
      const { id, name } = browsing.profile(caller.profileId);
      const isOpen = visitor.token.startsWith(KEY_PREFIX) && !caller.confined;
      return credentials(context, name, { token: visitor.token, profile: isOpen ? id : undefined, session });
    }
    const { kind } = await visitor.standing();
    const agent = kind === 'agent' ? (await visitor.caller()).agent : undefined;
    const { id, name } = browsing.profile(profile);
    const claims = { profileId: id, sessionName: session };
    const tokens = kind === 'person' && audience !== 'agent' ? callers.meTokens : callers.agentTokens;
    return credentials(context, name, {
      token: agent && session ? callers.boundToken(agent, claims) : tokens.issue(claims),
    });
  },

  'keys.add'({ name, profile }, context) {
    const confinedTo = profile === undefined ? undefined : context.browsing.profile(profile);
    const token = context.callers.keys.add(name, confinedTo?.id);
    context.log.write(`Made the key ${name}`);
    return credentials(context, confinedTo?.name ?? 'any profile', { token });
  },
  'keys.list': (_params, context) =>
    context.callers.keys.list().map(({ name, profileId, createdAt }) => ({
      name,
      profile: profileId ? profileNameOf(context, profileId) : null,
      createdAt,
    })),
  'keys.revoke'({ name }, { callers, log }) {
    callers.keys.revoke(name);
    log.write(`Revoked the key ${name}`);
  },

  async 'browsers.tryKey'(_params, context) {
    const profile = context.browsing.dedicatedProfile(TRY);
    if (!profile) throw serverErrors.noSuchBrowser(TRY);
    if (context.visitor.token) {
      const { confinedTo = profile.id } = await context.visitor.standing();
      if (confinedTo !== profile.id) throw callerErrors.otherProfile();
    }
    return credentials(context, profile.name, { token: context.callers.keys.tryToken(profile.id) });
  },
} satisfies Partial<Handlers>;
