import { contextBridge, ipcRenderer } from 'electron';
import { type Bridge, CHANNELS } from '../relay/protocol/app/bridge.ts';

const bridge: Bridge = {
  ask: (action, params) => ipcRenderer.invoke(CHANNELS.ask, action, params),
  onState: (listener) => void ipcRenderer.on(CHANNELS.state, (_event, appState) => listener(appState)),
};

contextBridge.exposeInMainWorld('bridge', bridge);
