import { basename } from 'node:path';
import { APPS, type App, findApp } from '../../protocol/apps.ts';
import type { Agent } from '../../protocol/identity.ts';
import type { Lineage, ProcessInfo } from './process-table.ts';

/** An agent app, as found among a process and its ancestors. */
export interface Sighting {
  app: string;
  session?: string;
  /** The app's own process, if it is there. */
  appPid?: number;
}

const MAX_SESSION_LENGTH = 200;
const INTERPRETERS = /^(node|bun|deno)/;

/** The nearest known agent, allowed or not. `claimed` is the app named with `mcp --agent`. */
export function findAgent(lineage: Lineage, claimed?: string): Sighting | undefined {
  for (const [depth, info] of lineage.entries()) {
    const app = APPS.find((known) => isMarked(info, known) || isProgramOf(info, known));
    if (!app) continue;
    if (claimed && claimed !== app.key && !app.runsOthers) break;
    const session = sessionOf(info, app);
    const starter = lineage
      .slice(depth)
      .find((above) => isProgramOf(above, app) || !isMarked(above, app) || sessionOf(above, app) !== session);
    return { app: app.key, session, appPid: starter && isProgramOf(starter, app) ? starter.pid : undefined };
  }
  return claimed ? { app: claimed, session: lineage[0] && sessionOf(lineage[0], findApp(claimed)) } : undefined;
}

export function agentOf({ app, session }: Pick<Sighting, 'app' | 'session'>): Agent {
  return session ? { id: `${app}:${session}`, app, session } : { id: app, app };
}

export function isChrome({ program }: ProcessInfo): boolean {
  return /^(chrome$|chromium|google chrome)/i.test(program);
}

/** The packaged app, or Electron on a checkout's build. The packaged command is the same program, run as Node. */
export function isMenuBarApp({ program, args, env }: ProcessInfo): boolean {
  if (env.ELECTRON_RUN_AS_NODE) return false;
  if (program === 'chrome-relay' || program === 'Chrome Relay') return true;
  return /^electron$/i.test(program) && args.some((arg) => /\bdist\/app\b/.test(arg));
}

/** The near end of a tunnel says nothing about who is at the far end. */
export function isTunnel({ program }: ProcessInfo): boolean {
  return /^sshd?(-session)?$/.test(program);
}

/** The name that the person would know it by: for Node and its like, the script's. */
export function nameOf({ program, args }: ProcessInfo): string {
  const isFile = (arg: string) => /^[^\s=?]+$/.test(arg) && /\/|\.[cm]?[jt]s$/.test(arg);
  const script = INTERPRETERS.test(program) ? args.slice(1).find((arg) => !arg.startsWith('-')) : undefined;
  return script && isFile(script) ? basename(script) : program;
}

function isMarked({ env }: ProcessInfo, app: App): boolean {
  return app.markers.some((marker) => env[marker]);
}

/** The first argument counts too: an installer may name the file by its version, and a process may retitle itself. */
function isProgramOf(info: ProcessInfo, app: App): boolean {
  return [nameOf(info), basename(info.args[0] ?? '')].some((name) => app.executables.includes(name));
}

function sessionOf({ env }: ProcessInfo, app?: App): string | undefined {
  return (app?.sessionVariable && env[app.sessionVariable]?.slice(0, MAX_SESSION_LENGTH)) || undefined;
}
