import type { Standing } from '../guard/callers/visitor.ts';
import type { Notice, RelayState } from '../protocol/state.ts';
import type { ControlConnection } from './control/connection.ts';

const COALESCE_MS = 20;

/** The part of the state that is a caller's business. Only the person sees every agent's tabs. */
export function visibleTo({ kind, agent, confinedTo }: Standing, state: RelayState): RelayState {
  if (kind === 'person') return state;
  const agents = state.agents.map((other) => (other.id === agent ? other : { ...other, tabs: [], lastAction: null }));
  if (!confinedTo) return { ...state, agents };

  const profiles = state.profiles.filter(({ id }) => id === confinedTo);
  const inProfile = ({ profile }: { profile: string }) => profile === profiles[0]?.name;
  return {
    ...state,
    profiles,
    browsers: state.browsers.filter(({ name }) => inProfile({ profile: name })),
    agents: agents.filter(inProfile),
    requests: state.requests.filter(inProfile),
    missed: state.missed.filter(inProfile),
    refusals: [],
  };
}

/** Pushes state and notices to those who watch. While nobody does, a change costs nothing. */
export class StateFeed {
  readonly #watchers = new Map<ControlConnection, { standing: Standing; shown: string }>();
  #timer?: NodeJS.Timeout;

  constructor(private readonly read: () => RelayState) {}

  stateFor(standing: Standing): RelayState {
    return visibleTo(standing, this.read());
  }

  watch(connection: ControlConnection, standing: Standing): RelayState {
    const state = this.stateFor(standing);
    if (connection.socket.destroyed) return state;
    if (!this.#watchers.has(connection)) {
      connection.socket.on('drain', this.changed).once('close', () => this.#watchers.delete(connection));
    }
    this.#watchers.set(connection, { standing, shown: JSON.stringify(state) });
    return state;
  }

  readonly changed = (): void => {
    if (this.#watchers.size > 0) this.#timer ??= setTimeout(() => this.#push(), COALESCE_MS);
  };

  readonly notify = (notice: Notice): void => {
    for (const [connection, { standing }] of this.#watchers) {
      if (!standing.confinedTo) connection.send({ event: 'notice', data: notice });
    }
  };

  #push(): void {
    this.#timer = undefined;
    const whole = this.read();
    for (const [connection, watcher] of this.#watchers) {
      // One that has stopped reading gets the newest state when it drains, and none in between.
      if (connection.socket.writableNeedDrain) continue;
      const state = visibleTo(watcher.standing, whole);
      const text = JSON.stringify(state);
      if (text !== watcher.shown) connection.send({ event: 'state', data: state });
      watcher.shown = text;
    }
  }
}
