import { closeSync, openSync, readSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import {
  CHALLENGE_HEADER,
  CONTROL_PATH,
  CONTROL_PROTOCOL,
  httpHead,
  KEY_HEADER,
  KEY_PREFIX,
  keyHandshake,
  PROOF_HEADER,
} from '../protocol/control-wire.ts';
import { connectionErrors } from '../protocol/errors/connection.ts';
import type { Home } from '../protocol/home.ts';
import { digest, isProof, prove } from '../protocol/proof.ts';
import { readSecrets } from '../protocol/secrets.ts';

const ANSWER_TIMEOUT_MS = 8000;
const MAX_HEAD_LENGTH = 8192;

/** Opens a control socket whose far end has proved to be our relay. Until then, it is told nothing secret. */
export async function dial(home: Home, token?: string): Promise<{ socket: Socket; proof: string }> {
  const key = token?.startsWith(KEY_PREFIX) ? keyHandshake(digest(token)) : undefined;
  const socket = connect({ host: '127.0.0.1', port: home.port, noDelay: true });
  try {
    const callerChallenge = newChallenge();
    const request = [
      `GET ${CONTROL_PATH} HTTP/1.1`,
      `host: 127.0.0.1:${home.port}`,
      'connection: upgrade',
      `upgrade: ${CONTROL_PROTOCOL}`,
      `${CHALLENGE_HEADER}: ${callerChallenge}`,
      ...(key ? [`${KEY_HEADER}: ${key.keyId}`] : []),
    ];
    socket.write(httpHead(request));
    const head = await readHead(socket, home.port);
    if (key && head.startsWith('HTTP/1.1 401')) throw connectionErrors.keyRefused();

    const header = (name: string) => head.split(`\r\n${name}: `)[1]?.split('\r\n')[0] ?? '';
    const secret = key?.secret ?? readSecrets(home)?.control;
    if (!secret) throw connectionErrors.portTaken(home.port);
    const port = key?.port ?? home.port;
    const handshake = { secret, port, callerChallenge, relayChallenge: header(CHALLENGE_HEADER) };
    if (!isProof(header(PROOF_HEADER), 'relay', handshake)) throw connectionErrors.portTaken(home.port);
    return { socket, proof: prove('client', handshake) };
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Loading Web Crypto for this would add a tenth to every command's time. */
function newChallenge(): string {
  const [source, bytes] = [openSync('/dev/urandom', 'r'), Buffer.alloc(32)];
  readSync(source, bytes);
  closeSync(source);
  return bytes.toString('hex');
}

/** The relay sends nothing after its answer's head until it has our proof. */
function readHead(socket: Socket, port: number): Promise<string> {
  let deadline: NodeJS.Timeout;
  return new Promise<string>((resolve, reject) => {
    let head = '';
    deadline = setTimeout(() => reject(connectionErrors.portSilent(port)), ANSWER_TIMEOUT_MS);
    socket.on('data', (chunk) => {
      head += chunk.toString('latin1');
      if (!'HTTP/1.1'.startsWith(head.slice(0, 8))) reject(connectionErrors.portTaken(port));
      else if (head.includes('\r\n\r\n') || head.length > MAX_HEAD_LENGTH) resolve(head);
    });
    socket.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code === 'EPERM' || code === 'EACCES') reject(connectionErrors.sandboxed());
    });
    // A relay that is exiting, and a tunnel with no relay behind it, hang up without a word.
    socket.once('close', () => reject(head ? connectionErrors.portTaken(port) : connectionErrors.relayDown(port)));
  }).finally(() => {
    clearTimeout(deadline);
    socket.removeAllListeners('data');
  });
}
