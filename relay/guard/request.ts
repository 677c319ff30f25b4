import type { RequestOutcome } from '../protocol/control.ts';
import type { AgentId } from '../protocol/identity.ts';
import type { Access } from '../protocol/rules.ts';
import type { RequestKind, RequestState } from '../protocol/state.ts';
import { MINUTE } from './durations.ts';
import type { Scope } from './grants.ts';
import type { Subject } from './subject.ts';

const OPEN_MS = 5 * MINUTE;

export interface Ask {
  kind: RequestKind;
  subject: Subject;
  host?: string;
  /** For a file, `act` means writing. */
  access?: Access;
  path?: string;
  question?: string;
  secret?: boolean;
  wall?: string;
}

/** Asks with the same topic are one request. */
export function topicOf({ kind, subject: { agent, profileId }, host, access, path, question, secret }: Ask): string {
  const parts = {
    site: [agent.id, profileId, host],
    file: [agent.id, path, access],
    'sign-in': [profileId, host],
    question: [agent.id, profileId, host, question, Boolean(secret)],
  };
  return JSON.stringify([kind, ...parts[kind]]);
}

/** Something that the person is asked. Only `Requests` changes it. */
export class PersonRequest {
  readonly topic: string;
  readonly createdAt = Date.now();
  /** Everyone who waits for it. Only a sign-in has more than one. */
  readonly subjectsByAgent = new Map<AgentId, Subject>();
  expiresAt = this.createdAt + OPEN_MS;
  settledAt = Infinity;
  outcome: RequestOutcome = 'pending';
  taken = false;
  approval?: { scope: Scope; readOnly: boolean };
  /** The answer to a question, a secret one too: this is for the code that raised it. Agents get `Requests.wait`. */
  answer?: string;
  /** Its outcome no longer stands in the way of asking again. */
  spent = false;

  constructor(
    readonly id: string,
    public ask: Ask,
  ) {
    this.topic = topicOf(ask);
  }

  get state(): RequestState {
    const { subject, host, ...details } = this.ask;
    const { agent, profileName } = this.subjectsByAgent.values().next().value ?? subject;
    return {
      id: this.id,
      ...details,
      agent: agent.id,
      app: agent.app,
      cwd: agent.cwd ?? null,
      profile: profileName,
      host: host ?? null,
      createdAt: new Date(this.createdAt).toISOString(),
      expiresAt: new Date(this.expiresAt).toISOString(),
      ...(this.taken && { taken: true }),
    };
  }
}
