import type { Status } from './connection.ts';

const WORDING: Record<Status, [status: string, detail: string]> = {
  connected: ['Connected', 'Agents work in background tabs, in the “Agents” group.'],
  'relay-down': ['Not connected', 'The relay is not running. Open Chrome Relay, or run “chrome-relay start”.'],
  'not-paired': ['Not set up', 'Load this extension from the folder that “chrome-relay extension path” prints.'],
  refused: ['Not connected', 'The relay did not accept this extension. Run “chrome-relay doctor”.'],
};

function fill(id: string, text: string): HTMLElement | null {
  const element = document.getElementById(id);
  element?.replaceChildren(text);
  return element;
}

async function render(): Promise<void> {
  const [{ name = 'This profile' }, { status = 'relay-down' }] = await Promise.all([
    chrome.storage.local.get<{ name?: string }>('name'),
    chrome.storage.session.get<{ status?: Status }>('status'),
  ]);
  fill('name', name);
  fill('status', WORDING[status][0])?.classList.toggle('connected', status === 'connected');
  fill('detail', WORDING[status][1]);
}

chrome.storage.onChanged.addListener(render);
void render();
