import { BrowserWindow, ipcMain } from 'electron';
import { CHANNELS, VIEW_METHODS } from '../relay/protocol/app/bridge.ts';
import { type Intent, intents } from '../relay/protocol/app/intents.ts';
import { appErrors } from '../relay/protocol/errors/app.ts';
import { RelayError } from '../relay/protocol/errors/relay-error.ts';
import { parse } from '../relay/protocol/parse.ts';
import { intentHandlers } from './intent-handlers.ts';
import type { Shell } from './shell.ts';

/** The main process's end of the bridge. */
export function serveViews(shell: Shell): void {
  ipcMain.handle(CHANNELS.ask, async (_event, action: string, params: unknown) => {
    try {
      return JSON.stringify({ result: await perform(shell, action, params) });
    } catch (error) {
      return JSON.stringify({ error: RelayError.from(error) });
    }
  });
  shell.on('change', () => {
    const appState = JSON.stringify(shell.state);
    for (const { webContents } of BrowserWindow.getAllWindows()) webContents.send(CHANNELS.state, appState);
  });
}

function perform(shell: Shell, action: string, params: unknown): unknown {
  const method = VIEW_METHODS.find((name) => name === action);
  // The relay checks the parameters of its own methods.
  if (method) return shell.relay.call(method, params as never);
  if (!Object.hasOwn(intents, action)) throw appErrors.unknownAction(action);
  const intent = action as Intent;
  return intentHandlers[intent](parse(intents[intent].params, params) as never, shell);
}
