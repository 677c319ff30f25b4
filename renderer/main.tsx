import { render } from 'preact';
import type { AppState } from '../relay/protocol/app/bridge.ts';
import { AppStateContext } from './app-state.ts';
import { ask } from './bridge.ts';
import { MainWindow } from './pages/main-window.tsx';
import { Toasts } from './parts/toasts.tsx';
import { Popover } from './popover/popover.tsx';

const View = location.hash === '#popover' ? Popover : MainWindow;

function show(appState: AppState): void {
  render(
    <AppStateContext.Provider value={appState}>
      <View />
      <Toasts />
    </AppStateContext.Provider>,
    document.body,
  );
}

window.bridge.onState((json) => show(JSON.parse(json)));
void ask('state', {}).then(show);
