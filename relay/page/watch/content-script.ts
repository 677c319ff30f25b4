import type { Tell } from '../channel.ts';
import { TETHER_EVENT } from '../messages.ts';
import { SecretFields } from '../secret-fields.ts';
import { reportWalls } from './walls.ts';

// The part of the watcher that must go on while the person has the tab, when the debugger may be detached.

const world = globalThis as { watching?: boolean };
if (!world.watching) {
  world.watching = true;
  const tell: Tell = (message) => void chrome.runtime.sendMessage(JSON.stringify(message));
  const secrets = new SecretFields(tell);
  secrets.listen(window);
  secrets.observe(document, reportWalls(tell).soon);
  performance.addEventListener(TETHER_EVENT, (event) => {
    event.preventDefault();
    tell({ kind: 'tether' });
  });
}
