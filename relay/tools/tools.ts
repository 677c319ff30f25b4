import { z } from 'zod';
import type { Agents } from '../agents/agents.ts';
import type { ToolResult } from '../protocol/control.ts';
import { RelayError } from '../protocol/errors/relay-error.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { Home } from '../protocol/home.ts';
import type { AgentId, Caller } from '../protocol/identity.ts';
import { parse } from '../protocol/parse.ts';
import { isToolName, type ToolName, toolNamed, toolNames, tools } from '../protocol/tools/catalogue.ts';
import { url } from '../protocol/tools/define.ts';
import { loadOptions } from '../protocol/tools/fetching.ts';
import { toUrl } from './addresses.ts';
import type { Call, Handler } from './call.ts';
import { Fetcher } from './fetcher.ts';
import { handlers } from './handlers/table.ts';
import { runScript } from './script.ts';
import { Templates } from './templates.ts';
import { checkCancelled } from './waiting.ts';
import { Workspace } from './workspace.ts';

export interface Origin {
  caller: Caller;
  /** Aborts when the caller cancels or goes away. */
  signal: AbortSignal;
  lane?: string;
}

const execInput = z.strictObject({ url, script: tools.run_javascript.input.shape.script, ...loadOptions });

/** Runs the tools for every interface. Nothing leaves it unredacted. */
export class Tools {
  readonly #fetcher = new Fetcher();
  readonly #templates: Templates;
  readonly #workspacesByAgent = new Map<AgentId, Workspace>();

  constructor(
    private readonly agents: Agents,
    home: Home,
  ) {
    this.#templates = new Templates(home.dir);
  }

  call(name: string, input: unknown, origin: Origin): Promise<ToolResult> {
    return this.#redacting(async () => {
      if (!isToolName(name)) throw toolErrors.unknownTool(name, toolNames);
      const { image, ...told } = await this.#run(name, input, origin, false);
      return { told, kept: { image } };
    });
  }

  /** Loads a page in a tab of its own and runs a script there. */
  exec(body: unknown, origin: Origin) {
    return this.#redacting(async () => {
      if (!this.agents.guard.settings.value.allowExec) throw toolErrors.execOff();
      const { url, script, ...options } = parse(execInput, body);
      const call = this.#callOf('run_javascript', origin, false);
      const { value, ...loaded } = await this.#fetcher.load(
        call,
        toUrl(url),
        options,
        { name: 'script', script },
        (visit) => runScript(visit, script),
      );
      return { told: { ...loaded, result: value ?? null }, kept: {} };
    });
  }

  async #run(name: ToolName, input: unknown, origin: Origin, isBrief: boolean): Promise<ToolResult> {
    const parsed = parse(toolNamed(name).input, withoutNulls(input ?? {}));
    const handler = handlers[name] as Handler<ToolName>;
    checkCancelled(origin.signal);
    const result = await handler(parsed as never, this.#callOf(name, origin, isBrief));
    return typeof result === 'string' ? { text: result } : result;
  }

  #callOf(tool: ToolName, origin: Origin, isBrief: boolean): Call {
    return {
      ...origin,
      tool,
      isBrief,
      access: toolNamed(tool).access,
      lane: origin.lane ?? '',
      agents: this.agents,
      workspace: this.#workspaceOf(origin.caller),
      fetcher: this.#fetcher,
      templates: this.#templates,
      run: (step, input, isBrief) => this.#run(step, input, origin, isBrief),
    };
  }

  #workspaceOf(caller: Caller): Workspace {
    let workspace = this.#workspacesByAgent.get(caller.agent.id);
    if (!workspace) {
      for (const id of this.#workspacesByAgent.keys())
        if (this.agents.sessions(id).length === 0) this.#workspacesByAgent.delete(id);
      workspace = new Workspace(this.agents, caller);
      this.#workspacesByAgent.set(caller.agent.id, workspace);
    }
    return workspace;
  }

  async #redacting<Told extends object, Kept extends object>(
    run: () => Promise<{ told: Told; kept: Kept }>,
  ): Promise<Told & Kept> {
    const { redactor } = this.agents.guard;
    try {
      const { told, kept } = await run();
      return { ...redactor.value(told), ...kept };
    } catch (error) {
      if (error instanceof RelayError) throw new RelayError(error.code, redactor.text(error.detail));
      if (error instanceof Error) error.message = redactor.text(error.message);
      throw error;
    }
  }
}

/** Some models and HTTP clients send null for a field that they leave out. */
function withoutNulls(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}
