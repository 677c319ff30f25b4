import type { Socket } from 'node:net';
import { appName, findApp } from '../../protocol/apps.ts';
import type { Hello } from '../../protocol/control-wire.ts';
import { grounds } from '../../protocol/errors/callers.ts';
import type { AgentId, Caller, ProfileId } from '../../protocol/identity.ts';
import { type Callers, personAgent } from './callers.ts';
import type { Peer } from './peer.ts';
import { agentOf, findAgent, isMenuBarApp, type Sighting } from './recognise.ts';

export interface Standing {
  kind: 'person' | 'agent' | 'other';
  /** Set for an agent, allowed or not, and for a key. */
  agent?: AgentId;
  /** The one profile that its key reaches. */
  confinedTo?: ProfileId;
}

/** A client of the control API. Nothing is looked up until a call needs it, so that `pause` never waits. */
export class Visitor {
  readonly #peer: Peer;

  constructor(
    private readonly callers: Callers,
    private readonly socket: Socket,
    private readonly hello: Hello,
  ) {
    this.#peer = callers.peerOf(socket, hello.pid);
  }

  get token(): string | undefined {
    return this.hello.token;
  }

  async standing(): Promise<Standing> {
    if (this.token) {
      const { agent, confined, profileId } = await this.caller();
      return { kind: 'agent', agent: agent.id, confinedTo: confined ? profileId : undefined };
    }
    if (await this.#isPerson()) return { kind: 'person' };
    const sighting = await this.#sighting();
    return sighting ? { kind: 'agent', agent: agentOf(sighting).id } : { kind: 'other' };
  }

  async requirePerson(): Promise<void> {
    if (await this.#isPerson()) return;
    const sighting = await this.#sighting();
    const name = sighting ? appName(sighting.app) : await this.#peer.name();
    const why = this.token ? 'key' : sighting ? 'agent' : 'no-terminal';
    throw this.callers.refusals.record(name, grounds.personOnly(why));
  }

  /** Who acts when this client uses the browser. `thread` is the host's session id for this one call. */
  async caller(thread?: string): Promise<Caller> {
    const { pid, agentApp } = this.hello;
    if (this.token) return this.callers.admit(this.socket, this.token, agentApp);
    if (await this.#isPerson()) return { agent: { ...personAgent(), ...(await this.#peer.folders()) }, pid };
    const sighting = await this.#sighting();
    if (sighting && thread && !findApp(sighting.app)?.runsOthers) sighting.session = thread;
    return { agent: await this.callers.admitAgent(this.socket, sighting), pid };
  }

  async #sighting(): Promise<Sighting | undefined> {
    return findAgent(await this.#peer.lineage(), this.hello.agentApp);
  }

  async #isPerson(): Promise<boolean> {
    if (this.token || this.hello.agentApp) return false;
    const lineage = await this.#peer.lineage();
    const [self] = lineage;
    if (!self) return false;
    // The app counts whoever opened it: an agent may have run `npm start`.
    const looksRight = this.hello.as === 'app' ? isMenuBarApp(self) : self.hasTerminal && !findAgent(lineage);
    return looksRight && this.#peer.ownsSocket();
  }
}
