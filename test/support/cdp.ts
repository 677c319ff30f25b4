import { EventEmitter, once } from 'node:events';
import WebSocket from 'ws';
import { eventually } from './processes.ts';

/** A bare DevTools client. It keeps every event, so that a test can also say that one never came. */
export class Cdp extends EventEmitter {
  events = [];
  keepsEvents = true;
  readonly closed: Promise<{ code: number; reason: string }>;
  #lastId = 0;
  readonly #waitingById = new Map();

  constructor(readonly socket: WebSocket) {
    super();
    socket.on('message', (data) => {
      const message = JSON.parse(String(data));
      const waiting = this.#waitingById.get(message.id);
      this.#waitingById.delete(message.id);
      if (waiting && message.error) waiting.reject(new Error(message.error.message));
      else if (waiting) waiting.resolve(message.result);
      else {
        if (this.keepsEvents) this.events.push(message);
        this.emit(message.method ?? 'unasked', message.params ?? message, message.sessionId);
      }
    });
    socket.on('error', () => socket.terminate());
    this.closed = new Promise((resolve) =>
      socket.once('close', (code, reason) => {
        for (const { reject } of this.#waitingById.values()) reject(new Error('The socket closed.'));
        resolve({ code, reason: String(reason) });
      }),
    );
  }

  static async connect(url: string, options = {}) {
    const socket = new WebSocket(url, { perMessageDeflate: false, maxPayload: 0, ...options });
    await once(socket, 'open');
    return new Cdp(socket);
  }

  send(method: string, params = {}, sessionId?: string) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) throw new Error('The socket closed.');
      this.#waitingById.set(id, { resolve, reject });
      this.socket.send(JSON.stringify({ id, method, params, sessionId }));
    });
  }

  /** The parameters of the next such event. */
  next(method: string, sessionId?: string, matches = (_) => true) {
    return new Promise((resolve) => {
      const listener = (params, from) => {
        if ((sessionId && from !== sessionId) || !matches(params)) return;
        this.off(method, listener);
        resolve(params);
      };
      this.on(method, listener);
    });
  }

  async attach(targetId: string) {
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    return new CdpPage(this, targetId, sessionId);
  }

  /** A new tab, loaded if it is given an address. */
  async open(url?: string, options = {}) {
    const page = await this.attach(
      (await this.send('Target.createTarget', { url: 'about:blank', ...options })).targetId,
    );
    await page.send('Page.enable');
    if (url) await page.goto(url);
    return page;
  }

  async pages() {
    return (await this.send('Target.getTargets')).targetInfos.filter(({ type }) => type === 'page');
  }

  close() {
    this.socket.close();
    return this.closed;
  }
}

export class CdpPage {
  constructor(
    readonly cdp: Cdp,
    readonly targetId: string,
    readonly sessionId: string,
  ) {}

  send(method: string, params = {}) {
    return this.cdp.send(method, params, this.sessionId);
  }

  next(method: string, matches?) {
    return this.cdp.next(method, this.sessionId, matches);
  }

  events(method: string) {
    return this.cdp.events
      .filter((event) => event.sessionId === this.sessionId && event.method === method)
      .map(({ params }) => params);
  }

  async goto(url: string) {
    const loaded = this.next('Page.loadEventFired');
    const { errorText } = await this.send('Page.navigate', { url });
    if (errorText) throw new Error(errorText);
    await loaded;
  }

  async evaluate(expression: string, options = {}) {
    const request = { expression, returnByValue: true, awaitPromise: true, ...options };
    const { result, exceptionDetails } = await this.send('Runtime.evaluate', request);
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result.value;
  }

  waitFor(expression: string) {
    return eventually(() => this.evaluate(expression));
  }

  /** On its own port, Chrome drops a click that comes before this. */
  untilPainted() {
    return this.waitFor("performance.getEntriesByName('first-contentful-paint').length");
  }

  async click(selector: string, options = {}) {
    const box = await this.evaluate(
      `document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect().toJSON()`,
    );
    await this.clickAt(box.x + box.width / 2, box.y + box.height / 2, options);
  }

  async clickAt(x: number, y: number, options = {}) {
    await this.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x, y });
    for (const type of ['mousePressed', 'mouseReleased']) {
      await this.send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1, ...options });
    }
  }

  close() {
    return this.cdp.send('Target.closeTarget', { targetId: this.targetId });
  }
}
