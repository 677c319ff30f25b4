import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import * as z from 'zod';
import type { AgentId } from '../protocol/identity.ts';
import { StoredFile } from '../protocol/stored-file.ts';

const pausesSchema = z.object({
  all: z.boolean().default(false),
  agents: z.array(z.string()).default([]),
  /** Resumed one by one while all are paused. */
  except: z.array(z.string()).default([]),
});

type Paused = z.output<typeof pausesSchema>;

const without = (ids: AgentId[], id: AgentId) => ids.filter((other) => other !== id);

export class Pauses extends EventEmitter<{ change: [] }> {
  readonly #file: StoredFile<Paused>;
  #paused: Paused;

  constructor(dir: string) {
    super();
    this.setMaxListeners(0);
    this.#file = new StoredFile(join(dir, 'pauses.json'), pausesSchema);
    this.#paused = this.#file.value;
  }

  /** Everyone is paused, new agents too, but for those resumed one by one since. */
  get all(): boolean {
    return this.#paused.all;
  }

  get agents(): AgentId[] {
    return this.#paused.agents;
  }

  isPaused(agentId: AgentId): boolean {
    const { all, agents, except } = this.#paused;
    return all ? !except.includes(agentId) : agents.includes(agentId);
  }

  /** Holds even if it cannot be stored: a full disk must not keep an agent running. */
  pause(agentId?: AgentId): void {
    const { all, agents, except } = this.#paused;
    this.#paused =
      agentId === undefined
        ? { all: true, agents, except: [] }
        : { all, agents: [...without(agents, agentId), agentId], except: without(except, agentId) };
    this.emit('change');
    this.#file.save(this.#paused);
  }

  resume(agentId?: AgentId): void {
    const { all, agents, except } = this.#paused;
    this.#file.save(
      agentId === undefined
        ? { all: false, agents: [], except: [] }
        : { all, agents: without(agents, agentId), except: all ? [...without(except, agentId), agentId] : [] },
    );
    this.#paused = this.#file.value;
    this.emit('change');
  }
}
