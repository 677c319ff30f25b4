import type { Agent, ProfileId } from '../protocol/identity.ts';

/** Who acts, and as which account. */
export interface Subject {
  agent: Agent;
  profileId: ProfileId;
  profileName: string;
}
