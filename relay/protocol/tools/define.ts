import { z } from 'zod';
import type { Access } from '../rules.ts';

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  /** All that an MCP client is told besides the fields' names and types, so it explains those that need it. */
  description: string;
  /** The grant that it needs on the page's host. */
  access: Access;
  input: Input;
  /** The fields that the CLI takes as arguments, in order. The others are options. */
  positional: readonly string[];
  /** Only what differs from MCP's defaults, which assume that a tool may change anything. */
  annotations?: { readOnlyHint?: true; destructiveHint?: false };
  /** Defaults that hold over MCP only, where a result must fit a model's context. */
  mcpDefaults?: Record<string, unknown>;
}

export function defineTool<Input extends z.ZodObject>(
  tool: Tool<Input> & { positional: readonly (keyof Input['shape'])[] },
): Tool<Input> {
  return tool;
}

export const READ_ONLY = { readOnlyHint: true } as const;
export const HARMLESS = { destructiveHint: false } as const;

export const MAX_TEXT_LENGTH = 1_000_000;
export const MAX_SCRIPT_LENGTH = 10_000_000;
export const MAX_WAIT_MS = 120_000;

export const phrase = z.string().trim().min(1).max(2000);
export const target = phrase.describe('A ref, a whole label, a CSS selector, or a point x,y');
export const url = z.string().trim().min(1).max(100_000).describe('The address, with or without its scheme');
export const profile = phrase.optional().describe('The profile to use, by name or email');
export const tab_id = z.int().optional().describe('One of your tabs, in place of the current one');
export const offset = z.int().min(0).optional().describe('Where to go on, as the previous result said');
export const mode = z
  .enum(['text', 'markdown', 'html'])
  .default('text')
  .describe('Visible text, the main content as Markdown, or HTML');

export function flag(description: string) {
  return z.boolean().optional().describe(description);
}
