import { expect } from 'vitest';
import { Oidc, TLS_FLAGS } from '../support/oidc.ts';
import { worldWith } from '../support/world.ts';

const test = worldWith({
  chrome: { flags: TLS_FLAGS },
  prepare: ({ person }) => person.call('sites.set', { host: 'id.test', level: 'act' }),
});

test.for(['popup', 'redirect'])(
  'a real OpenID Connect sign-in completes by %s without the focus moving',
  async (way, { agent, stage, undisturbed: _ }) => {
    const oidc = stage.own(await new Oidc().start());
    const context = await agent.playwright();
    const page = await context.newPage();
    await page.goto(oidc.url());
    await page.getByText('Signed out').waitFor();
    const [provider] = await Promise.all([way === 'popup' ? page.waitForEvent('popup') : page, page.click(`#${way}`)]);
    await provider.getByLabel('User').fill(oidc.user.name);
    await provider.getByLabel('Password').fill(oidc.user.password);
    await provider.keyboard.press('Enter');
    await page.getByText('Signed in as ada').waitFor();
    expect(oidc.posts).toEqual([{ user: 'ada', password: oidc.user.password }]);
    await expect.poll(() => context.pages()).toEqual([page]);
  },
);
