import { once } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { Link } from '../../relay/browser/link/link.ts';

const ADDRESS = { tabId: 1, childId: null };

async function connectLink(onTestFinished) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const extension = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const [[socket], [{ socket: stream }]] = await Promise.all([once(server, 'connection'), once(extension, 'upgrade')]);
  const link = new Link(socket);
  onTestFinished(() => {
    link.close();
    server.close();
  });
  /** A busy relay reads several messages at once. */
  const sendAtOnce = (messages) => {
    stream.cork();
    for (const message of messages) extension.send(message);
    stream.uncork();
  };
  return { link, sendAtOnce };
}

test('each reply is dealt with before the next line, however the lines fall into messages', async ({
  onTestFinished,
}) => {
  const { link, sendAtOnce } = await connectLink(onTestFinished);
  const lines = fc.array(fc.record({ isEvent: fc.boolean(), endsMessage: fc.boolean(), awaits: fc.nat(20) }), {
    minLength: 1,
  });
  let lastId = 0;
  const keepsOrder = fc.asyncProperty(lines, async (lines) => {
    const dealtWith = [];
    link.removeAllListeners('event').on('event', (_, __, params) => dealtWith.push(JSON.parse(params).place));
    const messages = [[]];
    for (const [place, { isEvent, endsMessage, awaits }] of lines.entries()) {
      messages.at(-1).push(isEvent ? `e1 - Page.frameResized {"place":${place}}` : `r${++lastId} {}`);
      if (endsMessage && place < lines.length - 1) messages.push([]);
      if (isEvent) continue;
      void link.command(ADDRESS, 'Page.enable', {}).then(async () => {
        for (let turn = 0; turn < awaits; turn++) await undefined;
        dealtWith.push(place);
      });
    }
    sendAtOnce(messages.map((message) => message.join('\n')));
    await expect.poll(() => dealtWith.length, { interval: 1 }).toBe(lines.length);
    expect(dealtWith).toEqual([...lines.keys()]);
  });
  await fc.assert(keepsOrder, { seed: 1, numRuns: 200 });
});
