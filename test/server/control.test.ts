import { afterAll, expect, test } from 'vitest';
import { startAgent } from '../support/actor.ts';
import { startPerson } from '../support/person.ts';
import { startRelay } from '../support/relay.ts';

const relay = await startRelay();
const [person, agent] = await Promise.all([startPerson(relay), startAgent(relay, { session: 'one' })]);
afterAll(async () => {
  await Promise.all([person.dispose(), agent.dispose()]);
  await relay.dispose();
});

test('a pause outlasts a restart, and only the person ends it', async () => {
  await agent.call('pause');
  await relay.kill();
  await relay.start();
  expect(await person.call('status')).toMatchObject({ paused: true });
  await expect(agent.call('resume')).rejects.toThrow(/^NOT_ALLOWED: Only the person/);
  await person.call('resume');
  expect(await agent.call('status')).toMatchObject({ paused: false });
});
