import type { IncomingMessage } from 'node:http';
import { z } from 'zod';
import { Visitor } from '../../guard/callers/visitor.ts';
import {
  CHALLENGE_HEADER,
  CONTROL_PROTOCOL,
  httpHead,
  KEY_HEADER,
  keyHandshake,
  PROOF_HEADER,
} from '../../protocol/control-wire.ts';
import { callerErrors, grounds } from '../../protocol/errors/callers.ts';
import { serverErrors } from '../../protocol/errors/server.ts';
import { parse } from '../../protocol/parse.ts';
import { isProof, prove, randomSecret } from '../../protocol/proof.ts';
import type { Services } from '../services.ts';
import { ControlConnection } from './connection.ts';

const helloSchema = z.object({
  proof: z.string(),
  pid: z.int32().positive(),
  as: z.literal('app').optional(),
  agentApp: z
    .string()
    .toLowerCase()
    .regex(/^(?!key$)[a-z][a-z0-9-]{0,39}$/, 'An app is named like claude or codex')
    .optional(),
  token: z.string().max(4096).optional(),
});

/** The relay's half of the challenge and response that `control-wire.ts` describes. */
export function acceptControl(services: Services, { headers, socket }: IncomingMessage): void {
  const { callers, home, secrets } = services;
  const { [CHALLENGE_HEADER]: callerChallenge, [KEY_HEADER]: keyId } = headers;
  if (headers.upgrade !== CONTROL_PROTOCOL || typeof callerChallenge !== 'string') {
    throw serverErrors.malformedMessage();
  }
  const key = typeof keyId === 'string' ? callers.keys.findByHandshakeId(keyId) : undefined;
  if (keyId !== undefined && !key) throw callers.refusals.record('chrome-relay', grounds.badToken());

  const shared = key ? keyHandshake(key.hash) : { secret: secrets.control, port: home.port };
  const handshake = { ...shared, callerChallenge, relayChallenge: randomSecret() };
  const answer = [
    'HTTP/1.1 101 Switching Protocols',
    'connection: upgrade',
    `upgrade: ${CONTROL_PROTOCOL}`,
    `${CHALLENGE_HEADER}: ${handshake.relayChallenge}`,
    `${PROOF_HEADER}: ${prove('relay', handshake)}`,
  ];
  socket.write(httpHead(answer));

  new ControlConnection(services, socket, (firstMessage) => {
    const hello = parse(helloSchema, firstMessage);
    if (!isProof(hello.proof, 'client', handshake)) throw callerErrors.wrongProof();
    // The stored hash opens the handshake, but only the key itself gets further.
    if (key && callers.keys.find(hello.token ?? '') !== key) throw grounds.badToken().error;
    return new Visitor(callers, socket, hello);
  });
}
