import type { ProfileId } from '../../protocol/identity.ts';
import { sameSecret, sign } from '../../protocol/proof.ts';

/** What a derived token says. Its signature covers all of it. */
export interface Claims {
  profileId: ProfileId;
  sessionName?: string;
  /** The agent that asked for a named session. The session is that agent's, whichever daemon connects. */
  app?: string;
  session?: string;
}

/** Tokens of the form `KIND.CLAIMS.SIGNATURE`: stored nowhere, the same every time, and safe in a URL or a shell. */
export class DerivedTokens {
  constructor(
    private readonly kind: 'agent' | 'me',
    private readonly secret: () => string,
  ) {}

  issue({ profileId, sessionName, app, session }: Claims): string {
    const fields = sessionName ? [profileId, sessionName, app, session] : [profileId];
    return this.#sealed(Buffer.from(JSON.stringify(fields)).toString('base64url'));
  }

  read(token: string): Claims | undefined {
    const body = token.split('.', 2)[1] ?? '';
    if (!sameSecret(token, this.#sealed(body))) return undefined;
    const fields: (string | null)[] = JSON.parse(Buffer.from(body, 'base64url').toString());
    const [profileId = '', sessionName, app, session] = fields.map((field) => field ?? undefined);
    return { profileId, sessionName, app, session };
  }

  #sealed(body: string): string {
    return `${this.kind}.${body}.${sign(this.secret(), this.kind, body).slice(0, 32)}`;
  }
}
