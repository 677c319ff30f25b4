import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pairedExtension } from './chrome.ts';
import type { TestRelay } from './relay.ts';

/** Its content script, which does what the page's `data-menu` attribute asks for. */
const CONTENT_SCRIPT = `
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
  const when = document.querySelector('[data-menu]')?.dataset.menu;
  if (when === 'load') addMenu();
  if (when === 'focus') addEventListener('focusin', ({ target }) => target.matches('input') && addMenu());
  if (when === 'input') addEventListener('input', addMenu);
  if (when === 'always') {
    addMenu();
    setInterval(addMenu, 1500);
  }
  addEventListener('show-menu', addMenu);
`;

/** Chrome's options for a profile that also has an extension which, like a password manager, puts frames into pages. */
export function withPasswordManager(relay: TestRelay) {
  const dir = relay.folder('password-manager');
  const manifest = {
    manifest_version: 3,
    name: 'Password manager',
    version: '1',
    content_scripts: [{ matches: ['<all_urls>'], js: ['content.js'], all_frames: true, run_at: 'document_end' }],
    web_accessible_resources: [{ resources: ['menu.html'], matches: ['<all_urls>'] }],
  };
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  writeFileSync(join(dir, 'content.js'), CONTENT_SCRIPT);
  writeFileSync(join(dir, 'menu.html'), '<p>Fill a password');
  return { extensions: [pairedExtension(relay), dir] };
}
