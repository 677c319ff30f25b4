import { deserialize, type SerializedRecord } from '@ungap/structured-clone';
import type { Channel, Tell } from '../channel.ts';
import { type Launch, OPENER, SELF, type ShimCommands } from '../messages.ts';
import { Tether } from '../sign-in/tether.ts';
import { refuseApp, startsAnApp } from './apps.ts';
import { divert, wrap } from './patch.ts';
import { absolute, StandIn } from './stand-in.ts';

const { submit } = HTMLFormElement.prototype;

/** A native popup raises Chrome's window. So the relay opens a hidden tab, and each side gets a stand-in for the other. */
export class Windows {
  readonly #standInsById = new Map<string, StandIn>();
  readonly #standInsByName = new Map<string, StandIn>();

  readonly #tether: Tether;

  constructor(private readonly channel: Channel) {
    this.#tether = new Tether(channel);
    divert(channel, window, 'open', (_, [url, target, features], native) => {
      const name = target === undefined || target === '' ? '_blank' : String(target);
      if (namesAFrame(name)) return native();
      const has = (feature: string) => new RegExp(`\\b${feature}\\b(?!\\s*=\\s*(no|0|false))`, 'i').test(`${features}`);
      const noReferrer = has('noreferrer');
      return this.open({ url: absolute(url), noReferrer }, name, !noReferrer && !has('noopener'));
    });
    divert(channel, Document.prototype, 'open', (_, args, native) =>
      args.length >= 3 ? window.open(...(args as [string])) : native(),
    );
  }

  open(launch: Launch, target: string, keepsOpener: boolean): Window | null {
    if (startsAnApp(launch.url)) return refuseApp(this.channel, launch.url) ?? null;
    const name = target.toLowerCase() === '_blank' ? '' : target;
    const named = this.#standInsByName.get(name);
    if (named && !named.facts.closed) {
      if (launch.url !== 'about:blank') named.do({ act: 'navigate', launch });
      return named.window;
    }
    // What Chrome's popup blocker would do to an advertisement.
    if (unlessForbidden(() => top?.origin) !== origin && !navigator.userActivation.isActive) return null;
    const standIn = this.#standIn(Math.random().toString(36).slice(2));
    standIn.facts.href = 'about:blank';
    if (name) this.#standInsByName.set(name, standIn);
    const functions = keepsOpener ? Object.keys(window).filter(isPageFunction) : [];
    const storage = (keepsOpener && unlessForbidden(() => Object.entries<string>(sessionStorage))) || [];
    this.channel.tell({ kind: 'open', id: standIn.id, launch, name, keepsOpener, storage, functions });
    return keepsOpener ? standIn.window : null;
  }

  #standIn(id: string): StandIn {
    const tethered: Tell = (message) => this.#tether.whenAttached(() => this.channel.tell(message));
    const standIn =
      this.#standInsById.get(id) ?? new StandIn(id, id === OPENER || id === SELF ? tethered : this.channel.tell);
    this.#standInsById.set(id, standIn);
    return standIn;
  }

  readonly commands: Pick<
    ShimCommands,
    'becomePopup' | 'attached' | 'learn' | 'receive' | 'invoke' | 'launch' | 'prepare'
  > = {
    becomePopup: (opener) => {
      if (window !== top || this.#standInsById.has(SELF)) return;
      // Chrome lets script close only a tab that script opened.
      wrap(window, 'close', this.#standIn(SELF).window.close);
      if (!opener) return;
      this.#tether.holdNavigations(this.commands.launch);
      const { origin, ...facts } = opener;
      const standIn = this.#standIn(OPENER);
      if (origin === window.origin) Object.assign(standIn.facts, facts);
      Object.defineProperty(window, 'opener', { value: standIn.window, writable: true, configurable: true });
    },
    attached: () => {
      this.#tether.attached();
      return true;
    },
    learn: (id, facts) => void Object.assign(this.#standIn(id).facts, facts),
    receive: (from, origin, data) => {
      const event = new MessageEvent('message', { origin, data: deserialize(data as SerializedRecord) });
      dispatchEvent(Object.defineProperty(event, 'source', { value: this.#standIn(from).window }));
    },
    invoke: (name, args) =>
      void Reflect.apply(Reflect.get(window, name), window, deserialize(args as SerializedRecord)),
    prepare(name, storage) {
      window.name = name;
      for (const [key = '', value = ''] of storage) sessionStorage.setItem(key, value);
    },
    launch({ url, noReferrer, post }) {
      const make = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: object) =>
        Object.assign(document.createElement(tag), properties);
      if (noReferrer) document.head.append(make('meta', { name: 'referrer', content: 'no-referrer' }));
      if (!post) return location.replace(url);
      const form = make('form', { action: url, method: 'post', enctype: post.enctype, target: '_self' });
      form.append(...post.fields.map(([name, value]) => make('input', { type: 'hidden', name, value })));
      document.documentElement.append(form);
      submit.call(form);
    },
  };
}

/** Whether a target is an existing frame of this tab, so that going there opens nothing. */
export function namesAFrame(name: string): boolean {
  if (['', '_self', '_parent', '_top'].includes(name.toLowerCase()) || name === window.name) return true;
  return name.toLowerCase() !== '_blank' && holdsFrame(top ?? window, name);
}

function holdsFrame(parent: Window, name: string): boolean {
  if (unlessForbidden(() => parent.name) === name) return true;
  const named = unlessForbidden(() => Reflect.get(parent, name));
  const children = Array.from({ length: parent.length }, (_, index) => parent[index] as Window);
  return children.some((child) => child === named || holdsFrame(child, name));
}

function isPageFunction(name: string): boolean {
  const { value } = Object.getOwnPropertyDescriptor(window, name) ?? {};
  return typeof value === 'function' && !Function.prototype.toString.call(value).endsWith('[native code] }');
}

function unlessForbidden<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as DOMException).name !== 'SecurityError') throw error;
    return undefined;
  }
}
