import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { EXTENSION_ID } from '../../relay/protocol/pairing.ts';
import { test } from '../support/world.ts';

const hash = (bytes) => createHash('sha256').update(bytes).digest('hex');
const REPORT = randomBytes(5_000_000);
const SMALL = Buffer.from([0, 255, 254, 10, 13, 128, 65]);
const SMALL_SCRIPT = `new Uint8Array([${[...SMALL]}])`;

function serveFiles(site) {
  const file = (path, bytes, headers) =>
    site.route(path, (visit, response) => {
      if (!visit.headers.cookie?.includes('member=1')) return void response.writeHead(403).end();
      response.writeHead(200, headers).end(bytes);
    });
  file('/report', REPORT, {
    'content-type': 'application/octet-stream',
    'content-disposition': "attachment; filename*=UTF-8''r%C3%A9port.bin",
  });
  file('/paper.pdf', SMALL, { 'content-type': 'application/pdf' });
  file('/table.csv', SMALL, { 'content-type': 'text/csv' });
  file('/notes.txt', SMALL, { 'content-type': 'text/plain' });
  file('/sly', SMALL, { 'content-disposition': 'attachment; filename="../../.bashrc"' });
  const saveBlob = (type, click) =>
    `const a = document.createElement('a'); a.href = window.URL.createObjectURL(new Blob([${SMALL_SCRIPT}], { type: '${type}' })); a.download = 'made.txt'; ${click}; window.URL.revokeObjectURL(a.href)`;
  return site.route('/files', (_, response) => {
    response.setHeader('set-cookie', 'member=1; HttpOnly').setHeader('content-security-policy', "connect-src 'none'");
    return `<a id=report href=/report>1</a> <a id=pdf href=/paper.pdf>2</a> <a id=csv href=/table.csv target=_blank>3</a>
      <a id=attribute href=/notes.txt download=mine.txt>4</a> <a id=sly href=/sly>5</a>
      <a id=data href="data:application/octet-stream;base64,${SMALL.toString('base64')}" download=inline.bin>6</a>
      <button id=blob onclick="${saveBlob('text/plain', 'a.click()')}">7</button>
      <button id=saver onclick="${saveBlob('', "a.dispatchEvent(new MouseEvent('click'))")}">8</button>
      <button id=location onclick="location = window.URL.createObjectURL(new Blob([${SMALL_SCRIPT}], { type: 'application/zip' }))">9</button>
      <form method=post action=/table.csv><button id=post>10</button></form>
      <button id=frame onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: '/table.csv' }))">11</button>`;
  });
}

test('Playwright gets the exact bytes of every kind of download, beside its own interception', async ({
  agent,
  site,
  undisturbed: _,
}) => {
  const page = await (await agent.playwright()).newPage();
  const url = serveFiles(site);
  await page.route('**/*', (route) => route.continue());
  await page.route('**/mocked', (route) =>
    route.fulfill({ body: SMALL, headers: { 'content-disposition': 'attachment; filename=mock.bin' } }),
  );
  await page.goto(url);
  await page.evaluate(() => document.body.insertAdjacentHTML('beforeend', '<a id=mocked href=/mocked>12</a>'));
  const names = {
    report: 'réport.bin',
    pdf: 'paper.pdf',
    csv: 'table.csv',
    attribute: 'mine.txt',
    sly: '_.._.bashrc',
    data: 'inline.bin',
    blob: 'made.txt',
    saver: 'made.txt',
    location: 'download',
    post: 'table.csv',
    frame: 'table.csv',
    mocked: 'mock.bin',
  };
  for (const [id, name] of Object.entries(names)) {
    const [download] = await Promise.all([
      page.waitForEvent('download', { timeout: 20_000 }),
      page.click(`#${id}`),
    ]).catch((cause) => Promise.reject(new Error(id, { cause })));
    await download.saveAs(join(agent.cwd, id));
    expect([id, download.suggestedFilename(), hash(readFileSync(join(agent.cwd, id)))]).toEqual([
      id,
      name,
      hash(id === 'report' ? REPORT : SMALL),
    ]);
  }
  expect(page.url()).toBe(url);
  await expect.poll(() => page.context().pages()).toHaveLength(1);
});

test('agent-browser and Puppeteer get a download at the path they ask for, and nothing is overwritten', async ({
  agent,
  site,
  undisturbed: _,
}) => {
  const url = serveFiles(site);
  await agent.agentBrowser('open', url);
  await agent.agentBrowser('download', '#report', join(agent.cwd, 'saved.bin'));
  expect(hash(readFileSync(join(agent.cwd, 'saved.bin')))).toBe(hash(REPORT));
  await expect(agent.agentBrowser('download', '#report', '/var/tmp/elsewhere.bin')).rejects.toThrow('APPROVAL_PENDING');

  const browser = await agent.puppeteer();
  await (await browser.target().createCDPSession()).send('Browser.setDownloadBehavior', {
    behavior: 'allow',
    downloadPath: agent.cwd,
  });
  const page = await browser.newPage();
  await page.goto(url);
  writeFileSync(join(agent.cwd, 'paper.pdf'), 'mine');
  await page.click('#pdf');
  await expect.poll(() => readdirSync(agent.cwd).sort()).toEqual(['paper (1).pdf', 'paper.pdf', 'saved.bin']);
  expect([readFileSync(join(agent.cwd, 'paper.pdf'), 'utf8'), readFileSync(join(agent.cwd, 'paper (1).pdf'))]).toEqual([
    'mine',
    SMALL,
  ]);
});

test('a download that is cut short or too large leaves no file, and the agent is told', async ({ agent, site }) => {
  const serve = (path, length) =>
    site.route(path, (_, response) => {
      response
        .writeHead(200, { 'content-type': 'application/zip', 'content-length': length })
        .write(SMALL, () => response.destroy());
    });
  const page = await (await agent.cdp()).open(site.url());
  await page.send('Runtime.enable');
  for (const [path, length, told] of [
    ['/cut', 100, 'download failed'],
    ['/huge', 3e9, 'TOO_LARGE'],
  ]) {
    const warning = page.next('Runtime.consoleAPICalled');
    await page.evaluate(`location = '${serve(path, length)}'`);
    expect((await warning).args[0].value).toContain(told);
  }
  expect(readdirSync(join(agent.env.TMPDIR, 'chrome-relay-downloads'))).toEqual([]);
});

test("the person's own downloads are untouched", async ({ agent, site, chrome, relay }) => {
  await (await (await agent.playwright()).newPage()).goto(site.url());
  const downloadPath = relay.folder('downloads');
  await chrome.cdp.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
  const page = await chrome.open(serveFiles(site));
  await page.untilPainted();
  await page.click('#csv');
  await expect.poll(() => existsSync(join(downloadPath, 'table.csv'))).toBe(true);
  await page.close();
});

test.for([true, false])(
  '1 KB and 20 MB reach a hidden input and one in a cross-site frame, with file access %s',
  async (fileAccess, { agent, site, chrome, stage }) => {
    if (!fileAccess) {
      const settings = await chrome.open('chrome://extensions');
      const { targetId } = await chrome.worker();
      await settings.evaluate(
        `chrome.developerPrivate.updateExtensionConfiguration({ extensionId: '${EXTENSION_ID}', fileAccess: false })`,
      );
      await settings.close();
      // The change reloads the extension.
      await expect.poll(async () => (await chrome.worker()).targetId).not.toBe(targetId);
      await expect.poll(() => stage.connectedProfiles()).toBe(1);
      expect(await chrome.inExtension(() => chrome.extension.isAllowedFileSchemeAccess())).toBe(false);
    }
    const input = `<label>Choose<input hidden type=file multiple onchange="for (const file of files) fetch('/upload?' + new URLSearchParams({ name: file.name, type: file.type }), { method: 'POST', body: file })"></label>`;
    const files = { 'small.png': randomBytes(1024), 'large.zip': randomBytes(20_000_000) };
    const paths = Object.entries(files).map(
      ([name, bytes]) => writeFileSync(join(agent.cwd, name), bytes) ?? join(agent.cwd, name),
    );
    const page = await (await agent.puppeteer()).newPage();
    await page.goto(site.page(`${input}<iframe src="${site.page(input, 'two.test')}"></iframe>`));
    const [chooser] = await Promise.all([page.waitForFileChooser(), page.click('label')]);
    await chooser.accept(paths);
    await (await page.frames()[1].$('input')).uploadFile(...paths);

    await expect.poll(() => site.visitsTo('/upload').length).toBe(4);
    const expected = ['app.test', 'two.test'].flatMap((host) => [
      `${host} large.zip application/zip ${hash(files['large.zip'])}`,
      `${host} small.png image/png ${hash(files['small.png'])}`,
    ]);
    expect(
      site
        .visitsTo('/upload')
        .map(({ host, query, body }) => `${host} ${query.get('name')} ${query.get('type')} ${hash(body)}`)
        .sort(),
    ).toEqual(expected);
  },
);
