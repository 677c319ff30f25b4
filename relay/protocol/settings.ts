import { z } from 'zod';

/** The relay's settings, as `config get` and `config set` name them. */
export const settingsSchema = z.object({
  allowedApps: z
    .array(z.string())
    .default(['claude', 'codex', 'cursor', 'paseo', 'gemini', 'opencode'])
    .describe('Apps whose agents may connect'),
  idleMinutes: z.number().positive().max(10_080).default(30).describe("Minutes before an idle agent's tabs close"),
  auditDays: z.int().min(1).max(3650).default(90).describe('Days that the audit log is kept'),
  startProfiles: z.boolean().default(true).describe('Start an offline profile in the background when it is needed'),
  allowExec: z.boolean().default(false).describe('Answer POST /exec'),
});

export type Settings = z.output<typeof settingsSchema>;
