import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { eventually, run, stop } from '../support/processes.ts';
import { freePort } from '../support/relay.ts';

/** A real sshd on loopback, with keys of its own. `sshArgs` log in to it and use none of the user's own files. */
export async function startSshd(dir: string) {
  const [hostKey, userKey, knownHosts, config] = ['host', 'user', 'known', 'config'].map((name) => join(dir, name));
  for (const key of [hostKey, userKey]) await run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  const port = await freePort();
  writeFileSync(knownHosts, `[127.0.0.1]:${port} ${readFileSync(`${hostKey}.pub`)}`);
  const settings = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${hostKey}`,
    `AuthorizedKeysFile ${userKey}.pub`,
    'AuthenticationMethods publickey',
    'StrictModes no',
    'PidFile none',
    'PermitUserRC no',
    `SetEnv HOME=${dir}`,
  ];
  writeFileSync(config, settings.join('\n'));
  // As root it insists on this folder, which only its system service makes.
  if (process.platform === 'linux' && process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });

  const sshd = spawn('/usr/sbin/sshd', ['-D', '-e', '-f', config], { stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  sshd.stderr.on('data', (chunk) => {
    log += chunk;
  });
  await eventually(() => log.includes('Server listening') || sshd.exitCode !== null);
  if (sshd.exitCode !== null) throw new Error(log);

  const options = [
    `UserKnownHostsFile=${knownHosts}`,
    'IdentitiesOnly=yes',
    'BatchMode=yes',
    'ExitOnForwardFailure=yes',
  ];
  return {
    sshArgs: [
      '-F',
      'none',
      '-i',
      userKey,
      '-p',
      String(port),
      '-l',
      userInfo().username,
      ...options.flatMap((option) => ['-o', option]),
      '127.0.0.1',
    ],
    dispose: () => stop(sshd),
  };
}
