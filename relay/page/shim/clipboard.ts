import type { Channel } from '../channel.ts';
import type { ClipboardItems, ShimCommands } from '../messages.ts';
import { divert, prototypeOf } from './patch.ts';

/** `navigator.clipboard` reads and writes the agent's own clipboard, which holds text of any type. */
export function divertClipboard(channel: Channel): ShimCommands['answer'] {
  const waitingByAsk = new Map<number, (items: ClipboardItems) => void>();
  let lastAsk = 0;
  const read = () =>
    new Promise<ClipboardItems>((resolve) => {
      waitingByAsk.set(++lastAsk, resolve);
      channel.tell({ kind: 'readClipboard', ask: lastAsk });
    });

  const clipboard = prototypeOf('Clipboard');
  divert(channel, clipboard, 'writeText', async (_, [text]) =>
    channel.tell({ kind: 'copy', items: { 'text/plain': String(text) } }),
  );
  divert(channel, clipboard, 'write', async (_, [list]) => {
    const items: ClipboardItems = {};
    for (const item of list as ClipboardItem[]) {
      for (const type of item.types)
        if (type.startsWith('text/')) items[type] = await (await item.getType(type)).text();
    }
    channel.tell({ kind: 'copy', items });
  });
  divert(channel, clipboard, 'readText', async () => (await read())['text/plain'] ?? '');
  divert(channel, clipboard, 'read', async () => {
    const items = await read();
    return Object.keys(items).length > 0 ? [new ClipboardItem(items)] : [];
  });

  return (ask, items) => {
    waitingByAsk.get(ask)?.(items);
    waitingByAsk.delete(ask);
  };
}
