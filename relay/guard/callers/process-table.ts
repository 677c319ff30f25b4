import { AGENT_VARIABLES } from '../../protocol/apps.ts';

export interface ProcessInfo {
  pid: number;
  /** The file name of its executable. */
  program: string;
  args: string[];
  /** Only `READ_VARIABLES`, and none where the system hides the environment. */
  env: Record<string, string>;
  hasTerminal: boolean;
}

/** A process, then its ancestors. Empty when it is gone or not known. */
export type Lineage = ProcessInfo[];

/** A loopback connection, seen from the relay. */
export interface Connection {
  localPort?: number;
  remotePort?: number;
}

export interface ProcessTable {
  /** The process at the far end. Given a `candidate`, only that one is looked at, which is quicker. */
  ownerOf(connection: Connection, candidate?: number): Promise<number | undefined>;
  lineageOf(pid: number): Promise<Lineage>;
  cwdOf(pid: number): Promise<string | undefined>;
}

export const MAX_ANCESTORS = 64;

const READ_VARIABLES = new Set([...AGENT_VARIABLES, 'TMPDIR', 'ELECTRON_RUN_AS_NODE']);

/** Keeps what identifies a caller. The rest of an environment is full of secrets. */
export function pickVariables(assignments: string[]): ProcessInfo['env'] {
  const env: ProcessInfo['env'] = {};
  for (const assignment of assignments) {
    const [name = ''] = assignment.split('=', 1);
    if (READ_VARIABLES.has(name)) env[name] = assignment.slice(name.length + 1);
  }
  return env;
}
