import type { CdpEvent } from '../cdp-event.ts';
import type { CdpSession } from '../cdp-session.ts';
import { ifPageGone } from '../link/chrome-error.ts';
import type { Attachment } from './attachment.ts';

export interface Observer {
  /** The domains are enabled on the tab's own session. */
  ready: Promise<unknown>;
  stop(): void;
}

/** Hears these domains' events from a session and every frame and worker below it, as a DevTools client would. */
export function observe(
  top: CdpSession,
  domains: string[],
  listener: (event: CdpEvent, session: CdpSession) => void,
): Observer {
  let ready: Promise<unknown> | undefined;
  const attach = (session: CdpSession): Attachment => {
    const attachment = session.attach({
      event: (event) => listener(event, session),
      attachChild: attach,
      detached: () => undefined,
    });
    attachment.autoAttach = { waits: false };
    attachment.wantsLifecycle = true;
    const wanted = domains.filter((domain) => domain !== 'Page' || !session.isWorker);
    const enabled = Promise.all(wanted.map((domain) => attachment.enable(domain).catch(ifPageGone)));
    ready ??= enabled;
    return attachment;
  };
  const root = attach(top);
  root.view.catchUp();
  return { ready: ready ?? Promise.resolve(), stop: () => root.detach() };
}
