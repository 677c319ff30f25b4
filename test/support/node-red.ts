import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../build/sources.ts';
import type { Chrome } from './chrome.ts';
import { eventually, stop } from './processes.ts';
import { freePort } from './relay.ts';

const LOGIN = { username: 'ada', password: 'flows-and-wires-7' };

/** Node-RED from npm, with its login on. */
export async function startNodeRed(flows = [{ id: 'tab1', type: 'tab', label: 'Flow 1' }]) {
  const dir = mkdtempSync(join(tmpdir(), 'node-red-'));
  const port = await freePort();
  const flowFile = join(dir, 'flows.json');
  writeFileSync(flowFile, JSON.stringify(flows));
  writeFileSync(
    join(dir, 'settings.cjs'),
    `const login = ${JSON.stringify(LOGIN)};
    const user = { username: login.username, permissions: '*' };
    module.exports = {
      uiHost: '127.0.0.1', uiPort: ${port}, flowFile: 'flows.json', credentialSecret: false,
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { tours: false, codeEditor: { lib: 'ace' } },
      adminAuth: {
        type: 'credentials',
        users: async (name) => (name === login.username ? user : null),
        authenticate: async (name, password) => (name === login.username && password === login.password ? user : null),
      },
    };`,
  );
  const args = [join(ROOT, 'node_modules/node-red/red.js'), '--userDir', dir, '--settings', join(dir, 'settings.cjs')];
  const child = spawn(process.execPath, args, { env: { PATH: process.env.PATH, HOME: dir }, stdio: 'ignore' });
  await eventually(async () => (await fetch(`http://127.0.0.1:${port}/auth/login`)).ok, 60_000);
  const url = `http://app.test:${port}/`;

  return {
    url,
    ...LOGIN,
    /** What has been deployed, from Node-RED's own file. */
    flows: () => (existsSync(flowFile) ? JSON.parse(readFileSync(flowFile, 'utf8')) : []),
    /** The person signs in, in a tab of their own, and closes it. */
    async signIn(chrome: Chrome) {
      const page = await chrome.open(url);
      await page.waitFor(`document.querySelector('#node-dialog-login-username')?.checkVisibility()`);
      for (const [field, text] of Object.entries(LOGIN)) {
        await page.evaluate(`document.querySelector('#node-dialog-login-${field}').focus()`);
        await page.send('Input.insertText', { text });
      }
      await page.evaluate(`document.querySelector('#node-dialog-login-submit').click()`);
      await page.waitFor(`document.querySelector('.red-ui-palette-node') && localStorage.length > 0`);
      await page.close();
    },
    async dispose() {
      await stop(child);
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
