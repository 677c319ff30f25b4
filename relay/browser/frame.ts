import type { CdpEvent } from './cdp-event.ts';
import type { CdpSession } from './cdp-session.ts';
import type { Context } from './contexts.ts';

/** Something that happened to a frame's document. A client that missed it is told later. */
interface Milestone {
  order: number;
  event: CdpEvent;
}

export class Frame {
  url = 'about:blank';
  loaderId = '';
  /** The address that grants are checked against: its own, or that of whoever made a blank or `data:` document. */
  site = 'about:blank';
  /** Where a navigation that has not committed is going. */
  heading: string | undefined;
  /** Of the navigation that is under way. */
  nextLoaderId: string | undefined;
  /** The latest navigation to begin: the address that it set out for, and the debugger session that last said so. */
  lastStart: { url: string; loaderId: string; generation: number } | undefined;
  /** Its document is Chrome's page for a navigation that failed. */
  isErrorPage = false;
  /** While it moves to a process of its own: the document that is still in the old one. */
  former: Pick<Frame, 'session' | 'site' | 'loaderId'> | undefined;
  /** An address whose response has been let through to this frame, and that the agent may not act on. */
  arriving: string | undefined;
  loading = false;
  /** When its document was committed, and when that last started or stopped loading, by `performance.now`. */
  committedAt = 0;
  stirredAt = 0;
  /** Of the response that made this document, if it came over the network. */
  response: { status: number; contentType: string; method: string } | undefined;
  nextResponse: Frame['response'];
  /** The agent may see it: its host is granted, and so is that of every frame above it. */
  visible = false;
  /** The agent may also act in it. */
  open = false;
  readonly children = new Set<Frame>();
  /** The latest of each kind, oldest first. */
  readonly milestones = new Map<string, Milestone>();
  /** A new document's first lifecycle event comes before the navigation is reported. */
  earlyEvent: CdpEvent<'Page.lifecycleEvent'> | undefined;

  constructor(
    readonly id: string,
    public session: CdpSession,
    readonly parent?: Frame,
  ) {
    parent?.children.add(this);
    this.site = parent?.site ?? this.site;
  }

  /** Of each document that a command may find in it: this one, one on its way out and one on its way in. */
  get sites(): string[] {
    return [this.site, this.former?.site, this.arriving].filter((site) => site !== undefined);
  }

  /** Whether it has a document in that session's process. */
  isIn(session: CdpSession): boolean {
    return this.session === session || this.former?.session === session;
  }

  /** The page's own world, or the isolated one of that name. */
  context(name?: string, session = this.session): Context | undefined {
    let latest: Context | undefined;
    for (const context of session.contextsById.values()) {
      if (context.frameId !== this.id) continue;
      if (name === undefined ? context.isDefault : !context.isDefault && context.name === name) latest = context;
    }
    return latest;
  }

  /** Whether the document has passed a lifecycle event, such as `DOMContentLoaded` or `load`. */
  hasReached(name: string): boolean {
    return this.milestones.has(name);
  }

  /** Itself and everything below it, parents first. */
  *tree(): Generator<Frame> {
    yield this;
    for (const child of this.children) yield* child.tree();
  }
}
