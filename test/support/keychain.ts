import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** No service folders, so nothing is started behind the test's back. */
const busConfig = (socket: string) => `<busconfig>
  <type>session</type>
  <listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

async function end(child: ChildProcess) {
  if (child.kill('SIGKILL')) await once(child, 'exit');
}

/** A real, unlocked and empty gnome-keyring on a bus of its own. Give `env` to the relay that should use it. */
export async function startKeychain() {
  const dir = mkdtempSync(join(tmpdir(), 'keychain-'));
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(dir, 'bus')}` };
  const own = { ...env, PATH: process.env.PATH, HOME: dir, XDG_RUNTIME_DIR: dir };
  const children: ChildProcess[] = [];
  const start = (command: string, ...args: string[]) => {
    const child = spawn(command, args, { env: own, stdio: ['pipe', 'pipe', 'ignore'] });
    children.unshift(child);
    return child;
  };
  const stop = async () => {
    for (const child of children) await end(child);
    rmSync(dir, { recursive: true, force: true });
  };
  const signal = AbortSignal.timeout(30_000);
  try {
    writeFileSync(join(dir, 'bus.conf'), busConfig(join(dir, 'bus')));
    const bus = start('dbus-daemon', `--config-file=${join(dir, 'bus.conf')}`, '--print-address');
    await once(bus, 'spawn');
    await once(bus.stdout, 'data', { signal });
    const keyring = start('gnome-keyring-daemon', '--foreground', '--unlock', '--components=secrets');
    await once(keyring, 'spawn');
    keyring.stdin.end('keyring password');
    const probe = ['/org/freedesktop/secrets/aliases/default', 'org.freedesktop.DBus.Properties.GetAll'];
    for (let status = 1; status !== 0; ) {
      const args = [
        '--print-reply',
        '--dest=org.freedesktop.secrets',
        ...probe,
        'string:org.freedesktop.Secret.Collection',
      ];
      [status] = await once(start('dbus-send', ...args), 'exit', { signal });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { env, stop };
}
