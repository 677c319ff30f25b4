import { join } from 'node:path';
import { ROOT } from '../../build/sources.ts';
import { writeIfChanged } from '../../relay/install/files.ts';
import { shellWord } from '../../relay/protocol/shell.ts';
import { CLI, type TestRelay } from '../support/relay.ts';

/** What a shell needs to find `chrome-relay` and `agent-browser` by name, and to keep the latter's daemons apart. */
export function clientEnv(relay: TestRelay) {
  const script = `#!/bin/sh\nexec ${[process.execPath, CLI].map(shellWord).join(' ')} "$@"\n`;
  writeIfChanged(join(relay.folder('bin'), 'chrome-relay'), script, 0o755);
  return {
    PATH: `${relay.folder('bin')}:${join(ROOT, 'node_modules/.bin')}:${process.env.PATH}`,
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    AGENT_BROWSER_SOCKET_DIR: relay.folder('sockets'),
  };
}
