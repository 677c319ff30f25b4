import { startOnce, tellOfReopening } from '../channel.ts';
import { REOPENED_EVENT, WATCH_BINDING, type WatchCommands } from '../messages.ts';
import { SecretFields } from '../secret-fields.ts';
import { forbidAppFrames } from './app-frames.ts';
import { clipboardListeners, paste } from './clipboard.ts';
import { recordLoads } from './loads.ts';
import { steadyFocusListeners } from './steady-focus.ts';
import { reportWalls } from './walls.ts';
import { write } from './write.ts';

const INPUT_EVENTS = [
  ...['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'dblclick', 'auxclick', 'drop'],
  ...['keydown', 'keypress', 'keyup', 'beforeinput'],
];

const MOST_TIMES = 64;

/** Password managers leave fields with these alone, and so add no frame that would end the debugger session. */
const IGNORE_MARKS = { 'data-1p-ignore': '', 'data-bwignore': '', 'data-lpignore': 'true' };

startOnce(WATCH_BINDING, (channel): Omit<WatchCommands, 'seal'> => {
  const secrets = new SecretFields(channel.tell);
  const walls = reportWalls(channel.tell);
  const inputTimesByType = new Map<string, number[]>();
  const pageStart = Date.now();
  let shielded = false;

  const onInput = (event: Event) => {
    if (!event.isTrusted) return;
    inputTimesByType.set(event.type, [Date.now(), ...(inputTimesByType.get(event.type) ?? [])].slice(0, MOST_TIMES));
    if (!shielded || channel.sealed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const listeners: Record<string, (event: Event) => void> = {
    ...Object.fromEntries(INPUT_EVENTS.map((type) => [type, onInput])),
    ...clipboardListeners(channel),
    ...steadyFocusListeners(channel),
    beforeunload(event) {
      // Its dialog would bring the tab to the front.
      if (!channel.sealed) event.stopImmediatePropagation();
    },
  };
  const markField = (event: Event) => {
    const [field] = event.composedPath();
    if (!(field instanceof HTMLInputElement) || !['password', 'email'].includes(field.type)) return;
    for (const [name, value] of Object.entries(IGNORE_MARKS)) {
      if (channel.sealed) field.removeAttribute(name);
      else field.setAttribute(name, value);
    }
  };
  // Capturing on the window, and added before the page's own scripts run, these hear every event first.
  const listen = () => {
    for (const [type, listener] of Object.entries(listeners)) {
      // It costs each navigation a round trip to the page, which a new tab is spared.
      const isNeedless =
        type === 'beforeunload' && window === top && document.URL === 'about:blank' && !document.body?.firstChild;
      if (!isNeedless) addEventListener(type, listener, true);
    }
    addEventListener('focus', markField, true);
    secrets.listen(window);
  };
  listen();
  performance.addEventListener(REOPENED_EVENT, listen);
  let hasPolicy = false;
  let root = document.documentElement;
  secrets.observe(document, () => {
    // The shim does not hear of a document that another world has opened.
    if (root && root !== document.documentElement) tellOfReopening();
    root = document.documentElement;
    if (!hasPolicy && !channel.sealed) hasPolicy = forbidAppFrames();
    walls.soon();
  });

  return {
    shield(on) {
      shielded = on;
    },
    paste,
    inputsSince: (type, since) => ({
      count: inputTimesByType.get(type)?.filter((time) => time >= since).length ?? 0,
      pageStart,
    }),
    loads: recordLoads(),
    write,
    wall: walls.now,
    rescan() {
      secrets.scan(document, true);
      walls.again();
    },
  };
});
