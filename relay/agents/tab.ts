// What the DevTools endpoint and the tools may know of the browser layer. They get a tab only from a session.

export { CdpEvent } from '../browser/cdp-event.ts';
export type { CdpSession } from '../browser/cdp-session.ts';
export type { Context } from '../browser/contexts.ts';
export type { Download } from '../browser/files/downloads.ts';
export type { Frame } from '../browser/frame.ts';
export { asChromeWould, ChromeError, contextIsGone, ifPageGone, objectIsGone } from '../browser/link/chrome-error.ts';
export { untilCommitted } from '../browser/navigation.ts';
export type { Profile } from '../browser/profile.ts';
export type { Attachment, EventSink } from '../browser/sharing/attachment.ts';
export type { Observer } from '../browser/sharing/observer.ts';
export type { Tab } from '../browser/tab.ts';
