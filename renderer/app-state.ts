import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { AppState } from '../relay/protocol/app/bridge.ts';
import type { RelayState } from '../relay/protocol/state.ts';

export const AppStateContext = createContext<AppState | null>(null);

export function useAppState(): AppState {
  const appState = useContext(AppStateContext);
  if (!appState) throw new Error('Views are rendered inside AppStateContext.');
  return appState;
}

export function useRelay(): RelayState | undefined {
  const { link } = useAppState();
  return link.status === 'up' ? link.relay : undefined;
}
