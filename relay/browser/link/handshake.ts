import { on } from 'node:events';
import type { WebSocket } from 'ws';
import { type Answer, challengeSchema, type Hello, helloSchema } from '../../protocol/link.ts';
import { isProof, prove, randomSecret } from '../../protocol/proof.ts';

const HANDSHAKE_MS = 10_000;

/** Resolves once both sides have proved the pairing secret. Whatever else happens, it closes the socket and throws. */
export async function greet(socket: WebSocket, secret: string, port: number): Promise<Hello> {
  const messages = on(socket, 'message', { signal: AbortSignal.timeout(HANDSHAKE_MS) });
  const next = async () => JSON.parse(String((await messages.next()).value[0]));
  try {
    const callerChallenge = challengeSchema.parse(await next()).challenge;
    const handshake = { secret, port, callerChallenge, relayChallenge: randomSecret() };
    socket.send(
      JSON.stringify({ challenge: handshake.relayChallenge, proof: prove('relay', handshake) } satisfies Answer),
    );
    const hello = helloSchema.parse(await next());
    if (!isProof(hello.proof, 'extension', handshake)) throw new Error('it does not hold the pairing secret');
    return hello;
  } catch (error) {
    socket.close(1008, 'UNAUTHORIZED: The pairing secret was not proved. Run chrome-relay setup.');
    throw error;
  } finally {
    await messages.return?.();
  }
}
