import type { Socket } from 'node:net';
import { appName } from '../../protocol/apps.ts';
import { grounds } from '../../protocol/errors/callers.ts';
import type { Home } from '../../protocol/home.ts';
import type { Agent, AgentId, Caller } from '../../protocol/identity.ts';
import type { Secrets } from '../../protocol/secrets.ts';
import { Keys, ME } from './keys.ts';
import { Peer } from './peer.ts';
import { procTable } from './proc-table.ts';
import { psTable } from './ps-table.ts';
import { agentOf, findAgent, isChrome, isTunnel, type Sighting } from './recognise.ts';
import { Refusals } from './refusals.ts';
import { type Claims, DerivedTokens } from './tokens.ts';

const MAX_REMEMBERED_AGENTS = 500;

const processTable = process.platform === 'linux' ? procTable : psTable;

/** Who may connect. Each way in ends in a `Caller`, or in a refusal that the person can see. */
export class Callers {
  readonly keys: Keys;
  readonly refusals = new Refusals();
  readonly agentTokens: DerivedTokens;
  readonly meTokens: DerivedTokens;
  readonly #peersBySocket = new WeakMap<Socket, Peer>();
  readonly #checksBySocket = new Map<Socket, () => boolean>();
  /** Agents that asked for a named session, with their folders: the daemon that connects may stand elsewhere. */
  readonly #boundAgentsById = new Map<AgentId, Agent>();

  constructor(
    home: Home,
    secrets: Secrets,
    private readonly allowedApps: () => readonly string[],
  ) {
    this.keys = new Keys(home, secrets.control);
    this.agentTokens = new DerivedTokens('agent', () => secrets.agent);
    this.meTokens = new DerivedTokens('me', () => this.keys.meSecret());
    this.keys.on('change', () => this.recheck());
  }

  peerOf(socket: Socket, statedPid?: number): Peer {
    const { localPort, remotePort } = socket;
    const peer = this.#peersBySocket.get(socket) ?? new Peer(processTable, { localPort, remotePort }, statedPid);
    this.#peersBySocket.set(socket, peer);
    return peer;
  }

  /** The holder of a token. Its connection is dropped as soon as its key is revoked or its app disallowed. */
  async admit(socket: Socket, token: string | undefined, claimedApp?: string): Promise<Caller> {
    const peer = this.peerOf(socket);
    const lineage = await peer.lineage();
    const pid = lineage[0] && !isTunnel(lineage[0]) ? lineage[0].pid : undefined;
    const sighting = findAgent(lineage, claimedApp);
    const name = sighting ? appName(sighting.app) : await peer.name();
    if (!token) throw this.refusals.record(name, grounds.noToken());

    const key = this.keys.find(token);
    if (key) {
      this.#holdWhile(socket, () => this.keys.list().includes(key));
      return { agent: keyAgent(key.name), profileId: key.profileId, confined: Boolean(key.profileId), pid };
    }
    const mine = this.meTokens.read(token);
    if (mine) {
      this.#holdWhile(socket, () => Boolean(this.meTokens.read(token)));
      return callerOf({ ...personAgent(), ...(pid && (await peer.folders())) }, mine, pid);
    }
    const claims = this.agentTokens.read(token);
    if (!claims) throw this.refusals.record(name, grounds.badToken());
    const connecting = await this.admitAgent(socket, sighting);
    if (!claims.app) return callerOf(connecting, claims, pid);

    const bound = agentOf({ app: claims.app, session: claims.session });
    this.#requireAllowed(socket, connecting.app, bound.app);
    const { cwd, tmp } = connecting;
    return callerOf(this.#boundAgentsById.get(bound.id) ?? { ...bound, cwd, tmp }, claims, pid);
  }

  /** The agent behind a connection that has shown a secret. */
  async admitAgent(socket: Socket, sighting: Sighting | undefined): Promise<Agent> {
    const peer = this.peerOf(socket);
    if (!sighting) throw this.refusals.record(await peer.name(), grounds.unknownProgram());
    this.#requireAllowed(socket, sighting.app);
    return { ...agentOf(sighting), ...(await peer.folders(sighting.appPid)) };
  }

  /** The extension's `Origin` is public, so its socket must be the browser's too. */
  async admitExtension(socket: Socket): Promise<void> {
    const peer = this.peerOf(socket);
    const [owner] = await peer.lineage();
    if (!owner || !isChrome(owner)) throw this.refusals.record(await peer.name(), grounds.notChrome());
  }

  /** A token whose named session belongs to this agent. */
  boundToken(agent: Agent, claims: Claims): string {
    this.#boundAgentsById.delete(agent.id);
    this.#boundAgentsById.set(agent.id, agent);
    const [oldest] = this.#boundAgentsById.keys();
    if (oldest && this.#boundAgentsById.size > MAX_REMEMBERED_AGENTS) this.#boundAgentsById.delete(oldest);
    return this.agentTokens.issue({ ...claims, app: agent.app, session: agent.session });
  }

  /** To be called when the allowed apps change. */
  recheck(): void {
    for (const [socket, isWelcome] of this.#checksBySocket) if (!isWelcome()) socket.destroy();
    this.refusals.settle(this.allowedApps());
  }

  #requireAllowed(socket: Socket, ...apps: string[]): void {
    const findRefused = () => apps.find((app) => !this.allowedApps().includes(app));
    const refused = findRefused();
    if (refused) throw this.refusals.record(appName(refused), grounds.appNotAllowed(refused, this.allowedApps()));
    this.#holdWhile(socket, () => !findRefused());
  }

  #holdWhile(socket: Socket, isWelcome: () => boolean): void {
    if (socket.destroyed) return;
    if (!this.#checksBySocket.has(socket)) socket.once('close', () => this.#checksBySocket.delete(socket));
    this.#checksBySocket.set(socket, isWelcome);
  }
}

function keyAgent(name: string): Agent {
  return agentOf({ app: 'key', session: name });
}

export function personAgent(): Agent {
  return { ...keyAgent(ME), isPerson: true };
}

function callerOf(agent: Agent, { profileId, sessionName }: Claims, pid?: number): Caller {
  return { agent, profileId, confined: true, sessionName, pid };
}
