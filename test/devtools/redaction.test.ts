import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../support/world.ts';

const FORM = `<form method=post action=/echo><input name=password type=password aria-label=Password>
  <button type=button onclick="password.type = 'text'">Show</button><button>Send</button></form>`;

/** The ways in which a password gets into a field without the agent. Each page fetches it, as a vault would. */
const FILLS = {
  script: `${FORM}<script>fetch('/vault').then((reply) => reply.json()).then((value) => document.forms[0].password.value = atob(value))</script>`,
  markup: null,
};

test.for(Object.keys(FILLS))(
  'a password filled by %s, shown and echoed reaches neither the agent nor a log',
  async (way, { agent, site, relay, person }) => {
    const marker = `m4rker "${way}" & p@ss`;
    const escaped = marker.replaceAll('&', '&amp;').replaceAll('"', '&quot;');
    site.route('/vault', (_, response) => void response.end(JSON.stringify(btoa(marker))));
    site.route(
      '/echo',
      () => `<title>${escaped}</title><p>You sent ${escaped}</p><script>console.log(document.title)</script>`,
    );
    const page = await (await agent.playwright()).newPage();
    const heard = [];
    page.on('console', (message) => heard.push(message.text()));
    page.on('request', (request) => heard.push(request.postData()));
    await page.goto(site.page(FILLS[way] ?? FORM.replace('type=password', `type=password value="${escaped}"`)));
    await page.waitForFunction(() => document.forms[0].password.value);

    heard.push(await page.locator('body').ariaSnapshot(), await page.getByLabel('Password').inputValue());
    await page.getByText('Show').click();
    heard.push(await page.locator('body').ariaSnapshot(), await page.content());
    heard.push(
      await page
        .evaluate(() => {
          throw new Error(document.forms[0].password.value);
        })
        .catch(String),
    );
    const [response] = await Promise.all([page.waitForResponse('**/echo'), page.getByText('Send').click()]);
    await page.waitForURL('**/echo');
    heard.push(await response.text(), await page.title(), await page.innerText('p'), await agent.call('status'));

    expect(new URLSearchParams(String(site.visitsTo('/echo')[0].body)).get('password')).toBe(marker);
    expect(await page.innerText('p')).toContain('You sent');
    await person.call('audit.query');
    const audit = join(relay.home.dir, 'audit');
    heard.push(relay.log(), ...readdirSync(audit).map((name) => readFileSync(join(audit, name), 'utf8')));
    expect(JSON.stringify(heard)).not.toContain('m4rker');
  },
);

test('a text field that only looks like a password field is watched too', async ({ agent, site }) => {
  const fill = "pin.value = atob('cDFuLWMwZGU='); pin.dispatchEvent(new Event('input'))";
  const page = await (await agent.cdp()).open(
    site.page(`<input id=pin style="-webkit-text-security: disc"><script>${fill}</script>`),
  );
  expect(await page.evaluate('pin.value')).toBe('[redacted]');
});

test('a secret stays masked after the relay restarts', async ({ agent, site, relay }) => {
  const page = await (await agent.cdp({ session: 'kept' })).open(site.page('<input type=password value=outl4sting>'));
  await page.goto(site.page('<p>outl4sting'));
  await relay.kill();
  await relay.start();
  const cdp = await agent.cdp({ session: 'kept' });
  await expect.poll(() => cdp.pages()).toHaveLength(1);
  expect(await (await cdp.attach(page.targetId)).evaluate('document.body.innerText')).not.toContain('outl4sting');
});

test('a password that the agent typed itself is not masked, and the audit log has only its length', async ({
  agent,
  site,
  person,
}) => {
  const page = await (await agent.playwright()).newPage();
  await page.goto(
    site
      .page('<input id=a type=password><input id=b type=password><input id=c type=password>')
      .concat('?token=qu3ry#fr4gment'),
  );
  await page.fill('#a', 'filled-by-agent');
  await page.locator('#b').pressSequentially('typed-by-agent');
  await page.$eval('#c', (field, value) => Object.assign(field, { value }).id, 'set-by-agent');
  expect(await Promise.all(['#a', '#b', '#c'].map((field) => page.inputValue(field)))).toEqual([
    'filled-by-agent',
    'typed-by-agent',
    'set-by-agent',
  ]);

  const { entries } = await person.call('audit.query', { agent: agent.id, limit: 1000 });
  expect(entries).toContainEqual(
    expect.objectContaining({ action: 'type', inputLength: 15, decision: 'allowed', outcome: 'ok' }),
  );
  expect(entries).toContainEqual(
    expect.objectContaining({
      action: 'navigate',
      agent: expect.objectContaining({ app: 'claude', folder: agent.cwd }),
    }),
  );
  expect(entries.filter((entry) => /by-agent|qu3ry|fr4gment/.test(JSON.stringify(entry)))).toEqual([]);
  expect(entries).toContainEqual(
    expect.objectContaining({ action: 'script', script: expect.stringContaining('Object.assign(field') }),
  );
});
