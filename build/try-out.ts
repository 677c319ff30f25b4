import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { RelayClient } from '../relay/client/relay-client.ts';
import { agentBrowserLine, newSessionName } from '../relay/install/index.ts';
import type { Home } from '../relay/protocol/home.ts';
import { shellWord } from '../relay/protocol/shell.ts';
import { hasDisplay } from '../relay/server/desktop.ts';
import { ROOT } from './sources.ts';

/** Only a browser that ran its script shows these words. */
const PROOF_PAGE = `<!doctype html><title>Chrome Relay</title><body><script>
  document.body.textContent = 'Hello from ' + navigator.userAgent.match(/Chrome\\/\\d+/)[0].replace('/', ' ') + '.'
</script>`;

/** The pasted line has to work once that page is gone, with no network and no grant. */
const FIRST_COMMAND = ['eval', '"Chrome Relay works in " + navigator.userAgent'];

/** Starts the browser `try`, reads a local page through it, and makes a line that reaches it and nothing else. */
export async function tryOut(home: Home, relay: RelayClient): Promise<{ proof: string; line: string }> {
  await relay.call('browsers.start', { name: 'try', ...(!hasDisplay() && { headless: true }) });
  const { url, token } = await relay.call('browsers.tryKey', {});
  const agentBrowser = [process.execPath, join(ROOT, 'node_modules/agent-browser/bin/agent-browser.js')];
  const line = agentBrowserLine(url, newSessionName(), FIRST_COMMAND);
  return {
    proof: await readProofPage(home, token),
    line: line.replace('agent-browser', () => agentBrowser.map(shellWord).join(' ')),
  };
}

async function readProofPage(home: Home, token: string): Promise<string> {
  const agent = await RelayClient.connect(home, { token });
  const site = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(PROOF_PAGE));
  try {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
    const { data } = await agent.call('tools.call', { name: 'fetch', input: { url } });
    return (data as { content: string }).content.trim();
  } finally {
    agent.close();
    site.close().closeAllConnections();
  }
}
