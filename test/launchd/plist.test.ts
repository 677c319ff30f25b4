import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { plistOf } from '../../launchd/plist.ts';

function readWithPython(plist: string) {
  const script = 'import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))';
  return JSON.parse(execFileSync('python3', ['-c', script], { input: plist, encoding: 'utf8' }));
}

test('an independent parser reads the job as it was meant, whatever its paths hold', () => {
  const folder = `/Users/Zoë & 李/<"it's"> &amp; ]]>`;
  const job = {
    label: 'dev.chrome-relay.relay',
    command: [`${folder}/node`, `${folder}/cli.cjs`, 'serve'],
    env: { CHROME_RELAY_HOME: folder, CHROME_RELAY_PORT: '9333' },
    logFile: `${folder}/relay.log`,
  };
  expect(readWithPython(plistOf(job))).toEqual({
    Label: job.label,
    ProgramArguments: job.command,
    EnvironmentVariables: job.env,
    StandardErrorPath: job.logFile,
    RunAtLoad: true,
    KeepAlive: true,
    ProcessType: 'Interactive',
    ThrottleInterval: 1,
    ExitTimeOut: 20,
    Umask: 63,
    SoftResourceLimits: { NumberOfFiles: 4096 },
  });
});
