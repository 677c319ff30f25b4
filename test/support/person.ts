import { Actor } from './actor.ts';
import type { TestRelay } from './relay.ts';

export type Person = Actor;

/** The person at a terminal of their own: `person.call('resume')`, `person.cli('sites', 'list')`. */
export function startPerson(relay: TestRelay): Promise<Person> {
  return new Actor().start(relay, { terminal: true });
}
