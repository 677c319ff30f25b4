import { z } from 'zod';
import type { PageMessage } from '../page/messages.ts';
import { LIMITS } from '../protocol/limits.ts';

const short = z.string().max(4096);
const launch = z.object({
  url: z.string(),
  noReferrer: z.boolean().optional(),
  post: z.object({ enctype: short, fields: z.array(z.tuple([z.string(), z.string()])) }).optional(),
});
const mark = z.object({ script: short, number: z.int(), isRetold: z.boolean().optional() });

/** The page can reach the shim's binding, so nothing that comes through it is taken on trust. */
const messageSchema = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('secret'), value: short, replaces: short.optional() }),
    z.object({ kind: z.literal('wall'), wall: z.enum(['password', 'passkey', 'code', 'sso', 'captcha']).nullable() }),
    z.object({ kind: z.literal('copy'), items: z.record(short, z.string()) }),
    z.object({ kind: z.literal('paste') }),
    z.object({ kind: z.literal('tether') }),
    z.object({ kind: z.literal('readClipboard'), ask: z.int() }),
    z.object({ kind: z.literal('refused'), what: z.string().max(100) }),
    z.object({ kind: z.literal('download'), url: z.string(), name: short, blob: z.int().optional() }),
    z.object({
      kind: z.literal('open'),
      id: short,
      launch,
      name: short,
      keepsOpener: z.boolean(),
      storage: z.array(z.array(z.string())),
      functions: z.array(short),
    }),
    z.object({
      kind: z.literal('window'),
      id: short,
      deed: z.discriminatedUnion('act', [
        z.object({ act: z.literal('post'), data: z.unknown(), targetOrigin: short }),
        z.object({ act: z.literal('navigate'), launch }),
        z.object({ act: z.literal('reload') }),
        z.object({ act: z.literal('close') }),
        z.object({ act: z.literal('write'), html: z.string() }),
        z.object({ act: z.literal('call'), name: short, args: z.unknown() }),
      ]),
    }),
  ])
  .and(z.object({ mark: mark.optional() })) satisfies z.ZodType<PageMessage>;

export function readPageMessage(json: string): PageMessage | undefined {
  try {
    return json.length > LIMITS.messageBytes ? undefined : messageSchema.safeParse(JSON.parse(json)).data;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return undefined;
  }
}
