import { z } from 'zod';
import { actingTools } from './acting.ts';
import type { Tool } from './define.ts';
import { fetchingTools } from './fetching.ts';
import { readingTools } from './reading.ts';
import { signInTools } from './signing-in.ts';

/** Every tool. MCP, the CLI, HTTP and the reference page derive from this. */
export const tools = { ...fetchingTools, ...actingTools, ...readingTools, ...signInTools };

export type ToolName = keyof typeof tools;
export type ToolInput<Name extends ToolName> = z.output<(typeof tools)[Name]['input']>;

export const toolNames = Object.keys(tools) as ToolName[];

export function isToolName(name: string): name is ToolName {
  return Object.hasOwn(tools, name);
}

export function toolNamed(name: ToolName): Tool {
  return tools[name];
}

/** One field of a tool's input, as plain data. */
export interface ToolField {
  name: string;
  type: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  /** Of an array. */
  items?: 'string' | 'object';
  choices?: string[];
  required: boolean;
  default?: unknown;
  description: string;
}

export function fieldsOf(name: ToolName): ToolField[] {
  const { properties = {}, required = [] } = z.toJSONSchema(toolNamed(name).input, { io: 'input' });
  return Object.entries(properties as Record<string, z.core.JSONSchema.JSONSchema>).map(([field, schema]) => ({
    name: field,
    type: schema.type as ToolField['type'],
    items: (schema.items as { type: ToolField['items'] } | undefined)?.type,
    choices: schema.enum as string[] | undefined,
    required: required.includes(field),
    default: schema.default,
    description: schema.description ?? '',
  }));
}
