import { EventEmitter, once } from 'node:events';
import { isSetUp, needsUpdate, type Program, update } from '../relay/install/index.ts';
import { BUILD } from '../relay/protocol/build-info.ts';
import type { Home } from '../relay/protocol/home.ts';
import type { RelayLink } from './relay-link.ts';

/** Moves relay and extensions to this app's code. It acts once per launch, so it never undoes a later update. */
export class Updater extends EventEmitter<{ change: [] }> {
  /** Agents are at work on the old relay. */
  waiting = false;

  constructor(
    private readonly home: Home,
    private readonly program: Program,
    private readonly relay: RelayLink,
  ) {
    super();
  }

  async run(): Promise<void> {
    if (!isSetUp(this.home)) return;
    // With the files in place, the relay is still old if the app was quit while an update waited.
    if (!needsUpdate(this.home, this.program) && (await this.#runningBuild()) === BUILD) return;
    try {
      await this.relay.whileReplacing(() => update(this.home, this.program, () => this.#setWaiting(true)));
    } finally {
      this.#setWaiting(false);
    }
  }

  async #runningBuild(): Promise<string> {
    while (this.relay.link.status !== 'up') await once(this.relay, 'change');
    return this.relay.link.relay.build;
  }

  #setWaiting(waiting: boolean): void {
    this.waiting = waiting;
    this.emit('change');
  }
}
