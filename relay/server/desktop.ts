import { withoutAgentMarkers } from '../protocol/apps.ts';

export function hasDisplay(): boolean {
  return process.platform === 'darwin' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** A browser is no agent's child, and an Electron app opened from it must not start as Node. */
export function browserEnv(): NodeJS.ProcessEnv {
  return { ...withoutAgentMarkers(process.env), ELECTRON_RUN_AS_NODE: undefined };
}

/** Flags that this system needs before Chrome runs our extension at all. */
export function systemFlags(): string[] {
  if (process.platform !== 'linux') return [];
  // Without the first, Debian's launcher can turn every extension off.
  return ['--enable-remote-extensions', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
}
