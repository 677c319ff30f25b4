import { dialog, Notification, powerMonitor } from 'electron';
import { oneLine } from '../relay/protocol/app/wording.ts';
import { appErrors } from '../relay/protocol/errors/app.ts';
import { RelayError } from '../relay/protocol/errors/relay-error.ts';
import { type Message, noticeMessage, requestMessage } from './messages.ts';
import { appFile, IS_MAC } from './paths.ts';
import type { Shell } from './shell.ts';

/** Linux notification daemons read the body as markup. */
const escapeMarkup = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** Shows each request and notice once, and takes it back when it no longer holds. */
export class Notifier {
  /** A notification that nothing refers to is collected, and its clicks are lost. */
  readonly #shownByTopic = new Map<string, Notification>();
  #requestTopics = new Set<string>();
  #wasPaused = false;

  constructor(private readonly shell: Shell) {
    const { relay, window } = shell;
    relay.on('change', () => this.#followState());
    relay.on('notice', (notice) => this.#offer(notice.kind, noticeMessage(notice, shell)));
    relay.on('unrecoverable', ({ detail }) => {
      this.#offer('down', { title: 'The relay is down', lines: [detail], onClick: () => window.show('health') });
    });
    shell.on('fault', (error) => {
      const [title, { detail }] = ['That did not work', RelayError.from(error)];
      this.#show('fault', { title, lines: [detail] }).once('failed', () => dialog.showErrorBox(title, detail));
    });
    // This makes macOS ask for permission now. Otherwise it asks in place of showing the first request.
    if (IS_MAC && shell.preferences.values.notifications) Notification.isSupported();
  }

  #followState(): void {
    const { link } = this.shell.relay;
    const requests = link.status === 'up' ? link.relay.requests.filter(({ taken }) => !taken) : [];
    // A request that grows from reading to acting is a new thing to ask.
    const requestsByTopic = new Map(requests.map((request) => [`${request.id} ${request.access}`, request]));
    for (const topic of this.#requestTopics) if (!requestsByTopic.has(topic)) this.#withdraw(topic);
    for (const [topic, request] of requestsByTopic) {
      if (!this.#requestTopics.has(topic)) this.#offer(topic, requestMessage(request, this.shell));
    }
    this.#requestTopics = new Set(requestsByTopic.keys());

    if (link.status === 'up') this.#withdraw('down');
    const isPaused = link.status === 'up' && link.relay.paused;
    if (this.#wasPaused && !isPaused) this.#withdraw('debugging-cancelled');
    this.#wasPaused = isPaused;
  }

  /** The open popover already shows it. */
  #offer(topic: string, message: Message): void {
    if (this.shell.preferences.values.notifications && !this.shell.popover.isOpen) this.#show(topic, message);
  }

  #show(topic: string, { title, lines, buttons = {}, onClick, onReply }: Message): Notification {
    this.#withdraw(topic);
    const body = lines.join('\n');
    const notification = new Notification({
      title: oneLine(title),
      body: IS_MAC ? body : escapeMarkup(body),
      icon: IS_MAC ? undefined : appFile('icons', 'app.png'),
      silent: true,
      timeoutType: topic === 'fault' || topic === 'refused' ? 'default' : 'never',
      actions: Object.keys(buttons).map((text) => ({ type: 'button', text })),
      hasReply: onReply !== undefined,
    });
    notification.on('click', () => this.#actAsPerson(onClick ?? (() => this.shell.popover.show())));
    notification.on('action', ({ actionIndex }) => this.#actAsPerson(() => Object.values(buttons)[actionIndex]?.()));
    notification.on('reply', ({ reply }) => this.#actAsPerson(() => onReply?.(reply)));
    notification.on('show', () => this.shell.setNotificationsRefused(false));
    notification.on('failed', () => this.shell.setNotificationsRefused(true));
    this.#shownByTopic.set(topic, notification);
    notification.show();
    return notification;
  }

  /** A notification's buttons can be pressed on a locked screen. */
  #actAsPerson(action: () => unknown): void {
    void this.shell.attempt(() => {
      if (powerMonitor.getSystemIdleState(1) === 'locked') throw appErrors.screenLocked();
      return action();
    });
  }

  #withdraw(topic: string): void {
    this.#shownByTopic.get(topic)?.close();
    this.#shownByTopic.delete(topic);
  }
}
