import { serialize } from '@ungap/structured-clone';
import type { Tell } from '../channel.ts';
import type { WindowAct, WindowFacts } from '../messages.ts';

const nothing = () => undefined;

/** Stands in for the `Window` of another tab. What script does to it goes through the relay. */
export class StandIn {
  readonly window: Window;
  readonly facts: Required<WindowFacts> = { closed: false, href: null, functions: [] };
  #document: Document | undefined;

  constructor(
    readonly id: string,
    private readonly tell: Tell,
  ) {
    const navigate = (url: unknown) => this.do({ act: 'navigate', launch: { url: absolute(url) } });
    const location = this.#makeLocation(navigate);
    const each = (names: string[], read: () => unknown) => Object.fromEntries(names.map((name) => [name, read]));
    const anywhere: Record<string | symbol, () => unknown> = {
      ...each(['window', 'self', 'top', 'parent', 'frames'], () => this.window),
      ...each(['focus', 'blur'], () => nothing),
      closed: () => this.facts.closed,
      location: () => location,
      length: () => 0,
      opener: () => window,
      close: () => this.#close,
      postMessage: () => this.#post,
      [Symbol.toStringTag]: () => 'Window',
    };
    const atSameOrigin: Record<string, () => unknown> = {
      ...each(['addEventListener', 'removeEventListener', 'moveTo', 'resizeTo', 'print'], () => nothing),
      document: () => this.#mirror(),
      origin: () => window.origin,
    };
    this.window = new Proxy({} as Window & Record<string | symbol, unknown>, {
      get: (own, name) => {
        if (Object.hasOwn(anywhere, name)) return anywhere[name]?.();
        if (typeof name === 'symbol' || name === 'then' || name === 'toJSON') return undefined;
        this.#address();
        if (Object.hasOwn(atSameOrigin, name)) return atSameOrigin[name]?.();
        if (!this.facts.functions.includes(name)) return own[name];
        return (...args: unknown[]) => this.do({ act: 'call', name, args: serialize(args, { lossy: true }) });
      },
      set: (own, name, value) => {
        if (name === 'location') navigate(value);
        else own[name] = value;
        return true;
      },
      has: (own, name) => name in anywhere || name in own,
    });
  }

  do(deed: WindowAct): void {
    if (!this.facts.closed) this.tell({ kind: 'window', id: this.id, deed });
  }

  readonly #close = () => {
    this.do({ act: 'close' });
    this.facts.closed = true;
  };

  readonly #post = (message: unknown, target?: string | WindowPostMessageOptions) => {
    const given = (typeof target === 'object' ? target.targetOrigin : target) ?? '/';
    if (given !== '*' && given !== '/' && !URL.canParse(given)) {
      throw new DOMException(`Invalid target origin '${given}' in a call to 'postMessage'.`, 'SyntaxError');
    }
    const targetOrigin = given === '*' ? given : given === '/' ? window.origin : new URL(given).origin;
    this.do({ act: 'post', data: serialize(structuredClone(message)), targetOrigin });
  };

  /** As in a real window, it is out of reach while the other page has another origin. */
  #address(): URL {
    if (this.facts.href !== null) return new URL(this.facts.href);
    throw new DOMException('Blocked a frame from accessing a cross-origin frame.', 'SecurityError');
  }

  #makeLocation(navigate: (url: unknown) => void): object {
    const methods: Record<string | symbol, unknown> = {
      assign: navigate,
      replace: navigate,
      reload: () => this.do({ act: 'reload' }),
      toString: () => this.#address().href,
    };
    return new Proxy(methods, {
      get: (_, name) => {
        if (Object.hasOwn(methods, name) || typeof name === 'symbol') return methods[name];
        return this.#address()[name as keyof URL];
      },
      set: (_, name, value) => {
        navigate(name === 'href' ? value : Object.assign(this.#address(), { [name]: value }));
        return true;
      },
    });
  }

  /** A local document whose content is copied to a blank popup whenever it changes. */
  #mirror(): Document {
    if (this.#document) return this.#document;
    const copy = document.implementation.createHTMLDocument();
    Object.defineProperty(copy, 'readyState', { value: 'complete' });
    const send = () => this.do({ act: 'write', html: `<!doctype html>${copy.documentElement.outerHTML}` });
    new MutationObserver(send).observe(copy, { subtree: true, childList: true, characterData: true, attributes: true });
    this.#document = copy;
    return copy;
  }
}

export function absolute(url: unknown): string {
  const text = url === undefined ? '' : String(url);
  if (text === '') return 'about:blank';
  if (URL.canParse(text, document.baseURI)) return new URL(text, document.baseURI).href;
  throw new DOMException(`Unable to open a window with invalid URL '${text}'.`, 'SyntaxError');
}
