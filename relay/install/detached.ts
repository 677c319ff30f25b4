import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Job } from '../../launchd/plist.ts';

/** What a relay and its browsers need of the desktop. An agent's markers and keys are not among it. */
const INHERITED =
  /^(HOME|USER|LOGNAME|PATH|LANG(UAGE)?|LC_\w+|TZ|TMPDIR|(WAYLAND_)?DISPLAY|XAUTHORITY|XDG_\w+|DBUS_\w+)$/;
const PROXY = /^(https?|all|no)_proxy$/i;

export interface Detached extends Disposable {
  readonly exited: boolean;
}

/** Runs a job where there is no launchd. Disposing of the result only stops watching it. */
export function spawnDetached({ command, env, logFile }: Job): Detached {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name) || PROXY.test(name));
  const log = openSync(logFile, 'a', 0o600);
  // The shell exits at once, so the job descends from no agent and is not ended with one.
  const shell = spawn('/bin/sh', ['-c', '"$@" &', 'sh', ...command], {
    cwd: '/',
    detached: true,
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ['ignore', 'ignore', log, 'pipe'],
  });
  closeSync(log);
  // The job holds the far end of this pipe for as long as it lives.
  const lifeline = (shell.stdio[3] as Socket).resume();
  return {
    get exited() {
      return lifeline.destroyed;
    },
    [Symbol.dispose]: () => lifeline.destroy(),
  };
}
