import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ConnectOptions, RelayClient } from '../client/relay-client.ts';
import { installErrors } from '../protocol/errors/install.ts';
import { ignore } from '../protocol/errors/relay-error.ts';
import type { Home } from '../protocol/home.ts';
import { spawnDetached } from './detached.ts';
import { otherPortOf } from './extension-folder.ts';
import { installedPaths } from './installation.ts';
import { launchAgentOf, relayJob } from './job.ts';
import { isAlive } from './liveness.ts';
import { readLog, startFailure } from './log.ts';
import { installedProgram, type Program, programAt } from './program.ts';

const START_TIMEOUT_MS = 30_000;
const STOP_TIMEOUT_MS = 30_000;
const POLL_MS = 20;

/** A connection, or nothing if no relay is running. */
export function connectIfUp(home: Home, options?: ConnectOptions): Promise<RelayClient | undefined> {
  return RelayClient.connect(home, options).catch(ignore('RELAY_DOWN'));
}

export function wasStopped(home: Home): boolean {
  return existsSync(installedPaths(home).stoppedMarker);
}

/** Connects, first starting a relay that is down, unless it was stopped. */
export async function ensureRunning(home: Home, options?: ConnectOptions): Promise<RelayClient> {
  const running = await connectIfUp(home, options);
  if (running) return running;
  if (wasStopped(home)) throw installErrors.stopped();
  return launch(home, options);
}

/** Says whether the relay was down. */
export async function start(home: Home): Promise<boolean> {
  rmSync(installedPaths(home).stoppedMarker, { force: true });
  const running = await connectIfUp(home);
  (running ?? (await launch(home))).close();
  return !running;
}

/** Ends the relay, and keeps commands and the next login from starting it. Says whether it was running. */
export async function stop(home: Home): Promise<boolean> {
  mkdirSync(home.dir, { recursive: true, mode: 0o700 });
  writeFileSync(installedPaths(home).stoppedMarker, '');
  const hadJob = (await launchAgentOf(home)?.remove()) ?? false;
  const running = await connectIfUp(home).catch(ignore('PORT_TAKEN'));
  if (running) await shutDown(running);
  return hadJob || running !== undefined;
}

/** Two relays on one home would overwrite each other's rules and pauses, and only one would have the extension. */
export function requireOwnPort(home: Home): void {
  const port = otherPortOf(home);
  if (port) throw installErrors.setUpElsewhere(port, home.port);
}

/** Ends the relay on the port that the home was set up for before. Says whether there was one. */
export async function leaveOtherPort(home: Home): Promise<boolean> {
  const port = otherPortOf(home);
  if (!port || wasStopped(home)) return false;
  const wasRunning = await stop({ ...home, port });
  rmSync(installedPaths(home).stoppedMarker);
  return wasRunning;
}

/** Replaces the relay at the far end of this connection once no agent is working. Their tabs stay. */
export async function restart(home: Home, relay: RelayClient): Promise<void> {
  await shutDown(relay, { whenIdle: true });
  // The wait may also have ended because somebody stopped it.
  if (!wasStopped(home)) (await launch(home)).close();
}

/** Resolves once the relay's process is gone. `whenIdle` waits for as long as agents work. */
async function shutDown(relay: RelayClient, { whenIdle = false } = {}): Promise<void> {
  try {
    const { pid } = await relay.call('status', {});
    const closed = once(relay, 'close');
    // The relay may exit before its answer is out.
    await relay.call('shutdown', { whenIdle }).catch(ignore('INTERRUPTED', 'RELAY_DOWN'));
    if (whenIdle) await closed;
    const deadline = Date.now() + STOP_TIMEOUT_MS;
    while (!relay.closed || isAlive(pid)) {
      if (Date.now() > deadline) throw installErrors.didNotStop(pid);
      await sleep(POLL_MS);
    }
  } finally {
    relay.close();
  }
}

/** The port is the lock: of several relays started at once one gets it, and every starter connects to that one. */
async function launch(home: Home, options?: ConnectOptions): Promise<RelayClient> {
  requireOwnPort(home);
  const job = relayJob(home, programToRun(home));
  const logStart = statSync(home.logFile, { throwIfNoEntry: false })?.size ?? 0;
  const launchAgent = launchAgentOf(home);
  await launchAgent?.install(job);
  using detached = launchAgent ? undefined : spawnDetached(job);
  const deadline = Date.now() + START_TIMEOUT_MS;
  for (;;) {
    const isLastTry = detached?.exited || Date.now() > deadline;
    const relay = await connectIfUp(home, options);
    if (relay) return relay;
    if (isLastTry) {
      const written = readLog(home, logStart);
      const failure = startFailure(written);
      if (failure) throw installErrors.refusedToStart(failure);
      throw installErrors.didNotStart(written.at(-1) ?? 'it wrote nothing to its log');
    }
    await sleep(POLL_MS);
  }
}

/** A home that `serve` alone made has no copy of the code. This build runs it then. */
function programToRun(home: Home): Program {
  const installed = installedProgram(home);
  if (installed) return installed;
  if (existsSync(home.secretsFile) && existsSync(join(__dirname, 'cli.cjs'))) return programAt(__dirname);
  throw process.env.CHROME_RELAY_TOKEN ? installErrors.noTunnel(home.port) : installErrors.notSetUp(home.dir);
}
