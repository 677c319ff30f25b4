import { z } from 'zod';
import type { ControlResult } from '../control.ts';
import type { AgentAppState, ChromeProfiles, Finding, SetupReport } from '../install.ts';
import { type AppState, PAGES } from './bridge.ts';

export const preferencesSchema = z.object({
  openAtLogin: z.boolean(),
  notifications: z.boolean(),
  /** An Electron accelerator, or empty for none. */
  pauseShortcut: z.string().max(100),
});

export type Preferences = z.output<typeof preferencesSchema>;

function intent<Result = void>() {
  return <Shape extends z.ZodRawShape>(shape: Shape) => ({
    params: z.strictObject(shape),
    result: undefined as Result,
  });
}

const name = z.string().min(1).max(1000);

/** What a view may ask of the app itself. */
export const intents = {
  state: intent<AppState>()({}),
  showPage: intent()({ page: z.enum(PAGES) }),
  showPopover: intent()({}),
  hidePopover: intent()({}),
  fitPopover: intent()({ height: z.number().positive() }),
  /** Null while the popover is closed or the tab is sealed. */
  thumbnail: intent<string | null>()({ profile: name, tabId: z.int() }),
  copyText: intent()({ text: z.string().max(100_000) }),
  copyConnection: intent()({ profile: name, form: z.enum(['agent-url', 'my-url', 'agent-browser']) }),
  setPreferences: intent()(preferencesSchema.partial().shape),
  quit: intent()({}),

  setUp: intent<SetupReport>()({ agents: z.boolean() }),
  startRelay: intent()({}),
  stopRelay: intent()({}),
  runChecks: intent<(Finding & { repairable: boolean })[]>()({}),
  repair: intent()({ id: name }),
  showLog: intent()({}),
  agentApps: intent<AgentAppState[]>()({}),
  addAgentApp: intent()({ app: name }),
  allowApp: intent()({ app: name, allowed: z.boolean() }),
  chromeProfiles: intent<ChromeProfiles>()({}),
  /** Null where macOS cannot be asked. */
  fullDiskAccess: intent<boolean | null>()({}),
  openFullDiskAccess: intent()({}),

  /** These three answer null when the person backs out of the system's dialog. */
  revealLogin: intent<ControlResult<'logins.reveal'> | null>()({ id: name }),
  importLogins: intent<ControlResult<'logins.import'> | null>()({}),
  exportLogins: intent<{ path: string } | null>()({}),
};

export type Intent = keyof typeof intents;
export type IntentParams<I extends Intent> = z.input<(typeof intents)[I]['params']>;
export type IntentResult<I extends Intent> = (typeof intents)[I]['result'];
