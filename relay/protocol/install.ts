/** What an installing or removing step did. Each entry is a sentence for the person. */
export interface Report {
  changes: string[];
  /** What was left undone, and why. */
  warnings: string[];
}

export interface SetupReport extends Report {
  /** The folder for "Load unpacked". */
  extensionDir: string;
  /** What to type to run the command: its name where it is on PATH, else its path. */
  command: string;
}

/** One finding of `doctor`. */
export interface Finding {
  id: string;
  title: string;
  ok: boolean;
  detail: string;
  /** What the person can do about a fault. */
  fix?: string;
}

export interface ChromeProfile {
  /** Its folder in Chrome's data folder, such as `Profile 1`. */
  folder: string;
  name: string;
  email: string | null;
}

/** Only with `access: 'ok'` does an empty list mean that there are no profiles. */
export interface ChromeProfiles {
  access: 'ok' | 'denied' | 'missing';
  profiles: ChromeProfile[];
}

export interface AgentAppState {
  app: string;
  /** The app's own folder exists on this machine. */
  found: boolean;
  /** It has the current skill and MCP entry. */
  registered: boolean;
}
