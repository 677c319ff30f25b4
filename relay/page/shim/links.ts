import type { Channel } from '../channel.ts';
import type { Launch } from '../messages.ts';
import { refuseApp, startsAnApp } from './apps.ts';
import type { Downloads } from './downloads.ts';
import { divert } from './patch.ts';
import { namesAFrame, type Windows } from './windows.ts';

/** How long after a click with a modifier key the form that it submits still counts as sent by it. */
const SUBMIT_AFTER_CLICK_MS = 1000;

/** Takes over the default action of each link and form that would open a tab, save a file or start an app. */
export function linkActions(channel: Channel, windows: Windows, downloads: Downloads) {
  let lastClick: MouseEvent | undefined;

  const openFrom = (relation: string | null, launch: Launch, target: string) => {
    const rel = (relation ?? '').toLowerCase().split(/\s+/);
    const noReferrer = rel.includes('noreferrer');
    const isNamed = target.toLowerCase() !== '_blank';
    const keepsOpener = !noReferrer && !rel.includes('noopener') && (isNamed || rel.includes('opener'));
    windows.open({ ...launch, noReferrer }, target, keepsOpener);
  };

  const follow = (event: Event, path: EventTarget[]) => {
    if (channel.sealed || !(event instanceof MouseEvent) || event.button > 1) return;
    lastClick = event;
    const link = path.find((node): node is Element => node instanceof Element && node.matches(':any-link'));
    if (!link || (link as HTMLElement).isContentEditable) return;
    const href = link instanceof SVGAElement ? link.href.baseVal : (link as HTMLAnchorElement).href;
    if (!URL.canParse(href, document.baseURI)) return;
    const { href: url, protocol, origin } = new URL(href, document.baseURI);
    const target = wantsNewTab(event) ? '_blank' : targetOf(link.getAttribute('target'));
    const name = link.getAttribute('download');
    const saves = (name !== null && (protocol === 'data:' || origin === window.origin)) || event.altKey;

    if (startsAnApp(url)) refuseApp(channel, url);
    else if (saves || downloads.cannotBeShown(url)) downloads.start(url, name ?? '');
    else if (!namesAFrame(target) && protocol !== 'javascript:') openFrom(link.getAttribute('rel'), { url }, target);
    else return;
    cancel(event, link);
  };

  /** True if it has taken the submission over. */
  const submit = (form: HTMLFormElement, submitter: HTMLElement | null): boolean => {
    // A field named "action" or "target" hides the form's own property of that name.
    const read = (name: string) =>
      submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
    const click = lastClick && performance.now() - lastClick.timeStamp < SUBMIT_AFTER_CLICK_MS ? lastClick : undefined;
    const target = click && wantsNewTab(click) ? '_blank' : targetOf(read('target'));
    const method = read('method')?.toLowerCase();
    if (channel.sealed || method === 'dialog' || namesAFrame(target) || !form.isConnected) return false;
    const url = new URL(read('action') || document.URL, document.baseURI);
    const entries = [...new FormData(form, submitter)];
    // Files cannot cross to another tab, so such a form is sent from this one.
    if (entries.some(([, value]) => value instanceof File && value.size > 0)) {
      submitter?.removeAttribute('formtarget');
      form.setAttribute('target', '_self');
      return false;
    }
    const fields = entries.map(([name, value]): [string, string] => [name, value instanceof File ? value.name : value]);
    if (method !== 'post') url.search = String(new URLSearchParams(fields));
    const post = method === 'post' ? { enctype: read('enctype') ?? '', fields } : undefined;
    openFrom(read('rel'), { url: url.href, post }, target);
    return true;
  };
  divert(channel, HTMLFormElement.prototype, 'submit', (form, _, native) => void (submit(form, null) || native()));

  return {
    click: follow,
    auxclick: follow,
    submit(event: Event, [form]: EventTarget[]) {
      const isReal = event.isTrusted && event instanceof SubmitEvent && form instanceof HTMLFormElement;
      if (isReal && submit(form, event.submitter)) event.preventDefault();
    },
    contextmenu(event: Event) {
      if (!channel.sealed) event.preventDefault();
    },
  };
}

function wantsNewTab({ button, ctrlKey, metaKey, shiftKey }: MouseEvent): boolean {
  return button === 1 || ctrlKey || metaKey || shiftKey;
}

function targetOf(own: string | null): string {
  return own || (document.querySelector('base[target]')?.getAttribute('target') ?? '');
}

/** Libraries that save files often send a click that cannot be cancelled. For as long as it lasts, the link is none. */
function cancel(event: Event, link: Element): void {
  event.preventDefault();
  const href = link.getAttribute('href');
  if (event.cancelable || href === null) return;
  link.removeAttribute('href');
  queueMicrotask(() => link.hasAttribute('href') || link.setAttribute('href', href));
}
