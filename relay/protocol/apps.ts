export interface App {
  /** As in the `allowedApps` setting, `mcp --agent` and an agent's id. */
  key: string;
  name: string;
  /** Variables that it sets in its agent's shell. */
  markers: string[];
  sessionVariable?: string;
  /** Names of its own program, which may be an ancestor that passes on no marker. */
  executables: string[];
  /** It runs other apps' agents, and its own id stands for them. */
  runsOthers?: boolean;
}

/** Where markers of two apps meet, the earlier one counts: Paseo runs the others, and they run in Cursor. */
export const APPS: readonly App[] = [
  {
    key: 'paseo',
    name: 'Paseo',
    markers: ['PASEO_AGENT_ID'],
    sessionVariable: 'PASEO_AGENT_ID',
    executables: [],
    runsOthers: true,
  },
  {
    key: 'claude',
    name: 'Claude Code',
    markers: ['CLAUDECODE'],
    sessionVariable: 'CLAUDE_CODE_SESSION_ID',
    executables: ['claude'],
  },
  {
    key: 'codex',
    name: 'Codex',
    markers: ['CODEX_THREAD_ID'],
    sessionVariable: 'CODEX_THREAD_ID',
    executables: ['codex'],
  },
  { key: 'gemini', name: 'Gemini CLI', markers: ['GEMINI_CLI'], executables: ['gemini'] },
  { key: 'opencode', name: 'OpenCode', markers: ['OPENCODE'], executables: ['opencode'] },
  {
    key: 'cursor',
    name: 'Cursor',
    markers: ['CURSOR_AGENT'],
    sessionVariable: 'CURSOR_CONVERSATION_ID',
    executables: ['cursor-agent'],
  },
];

/** Every variable by which an agent is known. */
export const AGENT_VARIABLES = APPS.flatMap(({ markers, sessionVariable }) =>
  sessionVariable ? [...markers, sessionVariable] : markers,
);

export function findApp(key: string): App | undefined {
  return APPS.find((app) => app.key === key);
}

export function appName(key: string): string {
  return findApp(key)?.name ?? key;
}

/** An environment for a program that outlives the shell that starts it, and is not that agent's. */
export function withoutAgentMarkers(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !AGENT_VARIABLES.includes(name)));
}
