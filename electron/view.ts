import { BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme } from 'electron';
import { appFile } from './paths.ts';

/** A hidden window on the renderer, which can go nowhere else and open nothing. */
export function createView(name: 'popover' | 'window', options: BrowserWindowConstructorOptions): BrowserWindow {
  const view = new BrowserWindow({
    ...options,
    show: false,
    title: 'Chrome Relay',
    icon: appFile('icons', 'app.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1e1e21' : '#f5f5f7',
    webPreferences: {
      preload: appFile('preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
      // The popover lays itself out while hidden, so that it opens at its right size and with no stale frame.
      backgroundThrottling: name !== 'popover',
      // Without the `persist:` prefix a session is held in memory, so no thumbnail or secret reaches the disk.
      partition: 'views',
    },
  });
  const { webContents } = view;
  webContents.session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => event.preventDefault());
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom' || reason === 'killed') setImmediate(() => webContents.reload());
  });
  void view.loadFile(appFile('index.html'), { hash: name });
  return view;
}
