import { BUILD } from '../relay/protocol/build-info.ts';
import type { Answer, Call, Challenge, Hello } from '../relay/protocol/link.ts';
import { isProof, prove, randomSecret } from '../relay/protocol/proof.ts';
import { detach, send } from './debugging.ts';
import { sendInOrder } from './front.ts';
import { inTurn } from './group.ts';
import { heldTabs } from './held-tabs.ts';
import { operations } from './operations.ts';
import { Outbox } from './outbox.ts';
import { describeProfile, readPairing } from './profile.ts';
import { closeTab, describeHeldTabs } from './tabs.ts';

export type Status = 'connected' | 'relay-down' | 'not-paired' | 'refused';

const RETRY_MS = 500;
const REFUSED_RETRY_MS = 1500;
const HANDSHAKE_MS = 10_000;
/** Chrome stops a worker that has been quiet for 30 s. */
const HEARTBEAT_MS = 20_000;
/** If the relay stays away this long, nobody is coming back for its tabs. */
const ORPHAN_MS = 30 * 60_000;

/** The way to the relay, while there is one. */
export let outbox: Outbox | undefined;

export async function stayConnected(): Promise<never> {
  await heldTabs.loaded;
  for (let waitedMs = 0; ; ) {
    // Without a relay to resume them, intercepted requests and new frames would wait for ever.
    await Promise.allSettled([...heldTabs.keys()].map(detach));
    // A spare is no use to the next relay.
    await Promise.allSettled([...heldTabs].filter(([, { label }]) => label === null).map(([tabId]) => closeTab(tabId)));
    let status = await connect();
    while (status !== 'connected') {
      await chrome.storage.session.set({ status });
      const delay = status === 'refused' ? REFUSED_RETRY_MS : RETRY_MS;
      await new Promise((resolve) => setTimeout(resolve, delay));
      waitedMs += delay;
      if (waitedMs > ORPHAN_MS) await Promise.allSettled([...heldTabs.keys()].map((tabId) => closeTab(tabId)));
      status = await connect();
    }
    waitedMs = 0;
  }
}

/** Ends when the connection does, or says why there was none. */
async function connect(): Promise<Status> {
  const pairing = await readPairing().catch(() => undefined);
  if (!pairing) return 'not-paired';
  const { port, secret, dedicated } = pairing;
  // Chrome delays each WebSocket more after a run of failures, by up to 5 s. It does not delay `fetch`.
  const probe = fetch(`http://127.0.0.1:${port}/health`, { signal: AbortSignal.timeout(HANDSHAKE_MS) });
  if (!(await probe.then((response) => response.text()).then(Boolean, () => false))) return 'relay-down';

  const socket = new WebSocket(`ws://127.0.0.1:${port}/extension`);
  const closed = new Promise((resolve) => socket.addEventListener('close', resolve));
  const deadline = setTimeout(() => socket.close(), HANDSHAKE_MS);
  const callerChallenge = randomSecret();
  socket.onopen = () => socket.send(JSON.stringify({ challenge: callerChallenge } satisfies Challenge));
  let served = false;
  socket.onmessage = async ({ data }) => {
    socket.onmessage = null;
    const { challenge: relayChallenge, proof }: Answer = JSON.parse(data);
    const handshake = { secret, port, callerChallenge, relayChallenge };
    if (!isProof(proof, 'relay', handshake)) return socket.close();
    // A tab that was being opened for the last relay is listed too.
    await inTurn(async () => undefined);
    const [profile, tabs, { secrets = [] }] = await Promise.all([
      describeProfile(),
      describeHeldTabs(),
      chrome.storage.session.get<{ secrets?: Hello['secrets'] }>('secrets'),
    ]);
    if (socket.readyState !== WebSocket.OPEN) return;
    const hello: Hello = { ...profile, proof: prove('extension', handshake), build: BUILD, dedicated, tabs, secrets };
    socket.send(JSON.stringify(hello));
    clearTimeout(deadline);
    serve(socket, () => {
      served = true;
      void chrome.storage.session.set({ status: 'connected' });
    });
  };
  await closed;
  clearTimeout(deadline);
  outbox = undefined;
  return served ? 'connected' : 'refused';
}

function serve(socket: WebSocket, onAccepted: () => void): void {
  const lines = new Outbox(socket);
  outbox = lines;
  const heartbeat = setInterval(() => lines.note({ kind: 'alive' }), HEARTBEAT_MS);
  socket.addEventListener('close', () => clearInterval(heartbeat));
  socket.addEventListener('message', onAccepted, { once: true });

  socket.onmessage = ({ data }) => {
    for (const call of JSON.parse(data) as Call[]) {
      lines.unanswered++;
      const tabId = call.length === 3 ? undefined : call[1];
      perform(call).then(
        (result) => lines.reply(call[0], result, tabId),
        (error: Error) => lines.fail(call[0], error.message, tabId),
      );
    }
  };
}

async function perform(call: Call): Promise<unknown> {
  if (call.length === 3) return operations[call[1]](call[2]);
  const [, tabId, sessionId, method, params] = call;
  heldTabs.require(tabId);
  return sendInOrder(tabId, params.type === 'mousePressed', () => send(tabId, sessionId, method, params));
}
