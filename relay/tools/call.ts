import type { Action } from '../agents/action.ts';
import type { Agents } from '../agents/agents.ts';
import type { Frame } from '../agents/tab.ts';
import type { ToolResult } from '../protocol/control.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { Caller, TabId } from '../protocol/identity.ts';
import type { Access } from '../protocol/rules.ts';
import type { ToolInput, ToolName } from '../protocol/tools/catalogue.ts';
import type { PageDocument } from './document.ts';
import type { Fetcher } from './fetcher.ts';
import type { Page } from './page.ts';
import type { Templates } from './templates.ts';
import { checkCancelled, unlessCancelled } from './waiting.ts';
import type { Workspace } from './workspace.ts';

/** One call of a tool: who asks, and all that a handler may use. */
export interface Call {
  tool: ToolName;
  access: Access;
  caller: Caller;
  lane: string;
  signal: AbortSignal;
  agents: Agents;
  workspace: Workspace;
  fetcher: Fetcher;
  templates: Templates;
  /** A step of a batch that is not its last leaves telling what changed to a later one. */
  isBrief: boolean;
  /** Runs another tool for the same caller, with every check that a single call gets. */
  run(tool: ToolName, input: unknown, isBrief: boolean): Promise<ToolResult>;
}

export type Handler<Name extends ToolName> = (input: ToolInput<Name>, call: Call) => Promise<ToolResult | string>;
export type Handlers<Names extends ToolName = ToolName> = { [Name in Names]: Handler<Name> };

/** What the audit log is told of an action, besides who and where. */
export type Deed = Pick<Action, 'name' | 'target' | 'script' | 'inputLength' | 'quiet'>;

/** The tab that a call is about. */
export function pageFor({ workspace, caller, lane }: Call, tabId: TabId | undefined): Page {
  if (tabId !== undefined) return workspace.page(caller, tabId);
  const page = workspace.current(caller, lane) ?? workspace.unclaimed(caller, false);
  if (!page) throw toolErrors.noTab();
  // A DevTools client's tab is lent for the call. The next `navigate` must not take it from under that client.
  if (page.session.key === 'tools') workspace.select(lane, page);
  return page;
}

/** A call at work in one tab. */
export class Visit {
  readonly signal: AbortSignal;

  constructor(
    readonly call: Call,
    readonly page: Page,
  ) {
    this.signal = call.signal;
  }

  /** Waits for the tab to be free of other calls. */
  static inTurn<Result>(call: Call, page: Page, run: (visit: Visit) => Promise<Result>): Promise<Result> {
    return page.inTurn(() => {
      checkCancelled(call.signal);
      if (call.tool !== 'dialog') page.answerDialog();
      return unlessCancelled(call.signal, run(new Visit(call, page)));
    });
  }

  get tab() {
    return this.page.tab;
  }

  /** Through the guard, and into the audit log. */
  act<Result>(deed: Deed, run: () => Promise<Result>, access = this.call.access): Promise<Result> {
    const action = { ...this.#action(access), ...deed };
    return this.page.session.act(action, async () => {
      const result = await run();
      action.resultBytes = (typeof result === 'string' ? result : JSON.stringify(result))?.length;
      return result;
    });
  }

  /** Asks the guard again, as an action must after each wait. Acting in a frame needs every frame around it too. */
  async check(access: Access, frame?: Frame): Promise<void> {
    checkCancelled(this.signal);
    const { admission } = this.page.session;
    await admission.check(this.#action(access));
    for (let inner = frame; inner?.parent; inner = inner.parent) {
      await admission.check({ ...this.#action(access), within: inner.site });
    }
    checkCancelled(this.signal);
  }

  main(): Promise<PageDocument> {
    return this.page.main(this.signal);
  }

  async documents(): Promise<PageDocument[]> {
    return this.page.documentsFrom(await this.main());
  }

  /** Gives the elements in a document's text their refs. */
  render(document: PageDocument, text: string): string {
    return this.call.workspace.refs.render(document, text);
  }

  /** Secrets are masked before a text is cut, as a part of one would not be recognised. */
  redact(text: string): string {
    return this.call.agents.guard.redactor.text(text);
  }

  #action(access: Access): Action {
    return { name: 'read', via: this.call.tool, access, tab: this.tab, signal: this.signal };
  }
}

export function visiting<Result>(call: Call, tabId: TabId | undefined, run: (visit: Visit) => Promise<Result>) {
  return Visit.inTurn(call, pageFor(call, tabId), run);
}
