import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../build/sources.ts';
import { Cdp } from '../support/cdp.ts';
import { Chrome } from '../support/chrome.ts';
import { eventually, stop } from '../support/processes.ts';
import type { Stage } from '../support/stage.ts';

const PLAYWRITER = join(ROOT, 'node_modules/playwriter/dist');

/** Each side gives a DevTools address per client name, and has a Chrome of its own. */
export async function relaySide(stage: Stage) {
  const urlsByName = new Map();
  const urlFor = async (name) => {
    if (!urlsByName.has(name)) urlsByName.set(name, (await stage.person.call('keys.add', { name })).url);
    return urlsByName.get(name);
  };
  // With a secret to look for, redaction scans everything that goes out.
  const cdp = await Cdp.connect(await urlFor('secret'));
  await cdp.open(stage.site.page('<input type=password value=correct-horse-battery>'));
  await cdp.close();
  return urlFor;
}

export async function chromeSide(stage: Stage) {
  const chrome = stage.own(await new Chrome(stage.desktop, stage.relay, { name: 'plain', extensions: [] }).start());
  return async () => chrome.endpoint;
}

export async function playwriterSide(stage: Stage) {
  const env = { PATH: process.env.PATH, HOME: stage.relay.folder('playwriter-home') };
  const server = spawn(process.execPath, [join(PLAYWRITER, 'start-relay-server.js')], {
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  stage.own({ dispose: () => stop(server) });
  await new Promise((resolve, reject) => {
    server.stdout.on('data', (text) => String(text).includes('running') && resolve(null));
    server.once('exit', () => reject(new Error("Playwriter's relay did not start. Is its port, 19988, taken?")));
  });
  const extensions = [join(PLAYWRITER, 'extension')];
  stage.own(await new Chrome(stage.desktop, stage.relay, { name: 'playwriter', extensions }).start());
  await eventually(async () => (await (await fetch('http://127.0.0.1:19988/extension/status')).json()).connected);
  return async (name) => `ws://127.0.0.1:19988/cdp/${name}`;
}

export async function connect(urlFor, name: string) {
  return Object.assign(await Cdp.connect(await urlFor(name)), { keepsEvents: false });
}

export async function eachSide(sides, make) {
  const made = {};
  for (const [name, side] of Object.entries(sides)) made[name] = await make(side, name);
  return made;
}
