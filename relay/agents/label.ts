import { z } from 'zod';
import type { Seal } from '../browser/tab.ts';
import type { AgentSession } from './session.ts';
import type { SignInMemo } from './sign-in/sign-ins.ts';

const labelSchema = z.object({
  agent: z.object({
    id: z.string(),
    app: z.string(),
    session: z.string().optional(),
    cwd: z.string().optional(),
    tmp: z.string().optional(),
    isPerson: z.boolean().optional(),
  }),
  key: z.string(),
  pid: z.int().optional(),
  seal: z.enum(['person', 'relay', 'beside']).optional(),
  signIn: z.object({ from: z.string().optional() }).optional(),
});

/** Whose a tab is. The extension keeps it with the tab, so that the next relay can give the tab back. */
export function writeLabel({ agent, key, pid }: AgentSession, seal?: Seal, signIn?: SignInMemo): string {
  return JSON.stringify({ agent, key, pid, seal, signIn });
}

export function readLabel(label: string): z.output<typeof labelSchema> | undefined {
  try {
    return labelSchema.safeParse(JSON.parse(label)).data;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return undefined;
  }
}
