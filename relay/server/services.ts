import { Callers } from '../guard/callers/callers.ts';
import { Guard } from '../guard/guard.ts';
import type { Changing } from '../guard/until.ts';
import { BUILD, VERSION } from '../protocol/build-info.ts';
import { serverErrors } from '../protocol/errors/server.ts';
import type { Home } from '../protocol/home.ts';
import type { Secrets } from '../protocol/secrets.ts';
import { type Browsing, createBrowsing } from './browsing.ts';
import { DedicatedBrowsers } from './dedicated/browsers.ts';
import type { Log } from './log.ts';
import { startOwnProfile } from './start-profile.ts';
import { StateFeed } from './state-feed.ts';

/** The parts of a running relay, as routes and control methods see them. */
export interface Services {
  home: Home;
  secrets: Secrets;
  log: Log;
  guard: Guard;
  callers: Callers;
  browsing: Browsing;
  browsers: DedicatedBrowsers;
  feed: StateFeed;
  exit(reason: string): void;
}

export function createServices(basics: Pick<Services, 'home' | 'secrets' | 'log' | 'exit'>): Services {
  const { home, secrets, log } = basics;
  const guard = new Guard(home);
  const callers = new Callers(home, secrets, () => guard.settings.value.allowedApps);
  const browsing = createBrowsing({
    home,
    pairingSecret: secrets.pairing,
    guard,
    log,
    async start(profile) {
      if (profile.dedicated) return browsers.revive(browsers.nameOf(profile));
      if (!guard.settings.value.startProfiles) throw serverErrors.startingIsOff(profile.name);
      return startOwnProfile(profile);
    },
    reopenHeaded: (name) => browsers.reopenHeaded(name),
  });
  const browsers: DedicatedBrowsers = new DedicatedBrowsers(home, secrets.pairing, browsing, log);
  const feed = new StateFeed(() => ({
    version: VERSION,
    build: BUILD,
    pid: process.pid,
    port: home.port,
    paused: guard.pauses.all,
    pausedAgents: guard.pauses.agents,
    profiles: browsing.profileStates(),
    browsers: browsers.states(),
    agents: browsing.agentStates(),
    requests: guard.requests.pending(),
    missed: guard.requests.missed(),
    refusals: callers.refusals.list(),
  }));

  const sources: Changing[] = [guard.pauses, guard.requests, callers.refusals, browsing.events, browsers];
  for (const source of sources) source.on('change', feed.changed);
  guard.settings.on('change', () => callers.recheck());
  browsing.events.on('notice', feed.notify);
  callers.refusals.on('notice', (refusal) => feed.notify({ kind: 'refused', refusal }));
  callers.refusals.on('first', ({ caller, reason }) => log.write(`Refused ${caller}: ${reason}`));
  return { ...basics, guard, callers, browsing, browsers, feed };
}
