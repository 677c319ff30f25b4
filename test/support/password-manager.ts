import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Chrome, pairedExtension } from './chrome.ts';
import { eventually } from './processes.ts';
import type { TestRelay } from './relay.ts';

/** It runs before the page's own scripts, since one for the document's end may come well after that. */
const START_SCRIPT = `
  globalThis.vault = 'the password manager knows this';
  const addMenu = () => {
    const holder = document.createElement('div');
    const frame = Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('menu.html') });
    const root = holder.attachShadow({ mode: 'closed' });
    root.append(frame);
    new MutationObserver(addMenu).observe(root, { childList: true });
    document.body.append(holder);
    document.body.dataset.menus = String(Number(document.body.dataset.menus ?? 0) + 1);
  };
  addEventListener('show-menu', addMenu);
`;

/** Does what the page's `data-menu` attribute asks for. */
const END_SCRIPT = `
  const when = document.querySelector('[data-menu]')?.dataset.menu;
  if (when === 'load') addMenu();
  if (when === 'focus') addEventListener('focusin', ({ target }) => target.matches('input') && addMenu());
  if (when === 'input') addEventListener('input', addMenu);
  if (when === 'always') {
    addMenu();
    setInterval(addMenu, 1500);
  }
`;

/** Chrome's options for a profile that also has an extension which, like a password manager, puts frames into pages. */
export function withPasswordManager(relay: TestRelay) {
  const dir = relay.folder('password-manager');
  const manifest = {
    manifest_version: 3,
    name: 'Password manager',
    version: '1',
    content_scripts: ['start', 'end'].map((at) => ({
      matches: ['<all_urls>'],
      js: [`${at}.js`],
      all_frames: true,
      run_at: `document_${at}`,
    })),
    web_accessible_resources: [{ resources: ['menu.html'], matches: ['<all_urls>'] }],
  };
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'start.js'), START_SCRIPT);
  writeFileSync(join(dir, 'end.js'), END_SCRIPT);
  writeFileSync(join(dir, 'menu.html'), '<p>Fill a password');
  return { extensions: [pairedExtension(relay), dir] };
}

export const showMenu = "dispatchEvent(new Event('show-menu'))";

/** `bringMenu` causes a detach. The debugger then stays away until the function that this returns is called. */
export async function detachUntilLet(chrome: Chrome, bringMenu: () => unknown) {
  await chrome.inExtension(() => {
    const { attach } = chrome.debugger;
    globalThis.letAttach = undefined;
    chrome.debugger.attach = async (target, version) => {
      const { url } = await chrome.tabs.get(target.tabId);
      if (!url.startsWith('http')) return attach(target, version);
      chrome.debugger.attach = attach;
      await new Promise((resolve) => Object.assign(globalThis, { letAttach: resolve }));
      return attach(target, version);
    };
  });
  await bringMenu();
  await eventually(() => chrome.inExtension(() => Boolean(globalThis.letAttach)));
  return () => chrome.inExtension(() => globalThis.letAttach());
}

/** A page that brings the menu on a cue from the server, which reaches it even while its tab takes no script. */
export function cuedPage({ site, chrome }, html = '') {
  const cue = site.gate('/cue');
  const url = site.page(`<body>${html}<script>fetch('/cue').then(() => ${showMenu})</script>`);
  return { url, detach: () => detachUntilLet(chrome, cue.open) };
}
