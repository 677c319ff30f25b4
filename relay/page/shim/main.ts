import { startOnce, tellOfReopening } from '../channel.ts';
import { REOPENED_EVENT, SHIM_BINDING, type ShimCommands } from '../messages.ts';
import { SecretFields } from '../secret-fields.ts';
import { refuseApp, startsAnApp } from './apps.ts';
import { divertClipboard } from './clipboard.ts';
import { DefaultActions } from './default-actions.ts';
import { Downloads } from './downloads.ts';
import { linkActions } from './links.ts';
import { Outbox } from './outbox.ts';
import { wrap, wrapSetter } from './patch.ts';
import { refusePrompts } from './prompts.ts';
import { Windows } from './windows.ts';

startOnce(SHIM_BINDING, (channel): Omit<ShimCommands, 'seal'> => {
  // A secret must not wait behind a message that was lost.
  const secrets = new SecretFields(channel.tell);
  const outbox = new Outbox(channel.tell);
  channel.tell = outbox.tell;
  const windows = new Windows(channel);
  const downloads = new Downloads(channel);
  const actions = new DefaultActions(linkActions(channel, windows, downloads));
  actions.listen(window);
  refusePrompts(channel);

  // Script that sets `location` passes no link.
  navigation.addEventListener('navigate', (event) => {
    const { destination, downloadRequest } = event;
    const { url } = destination;
    if (channel.sealed || !event.cancelable) return;
    if (startsAnApp(url)) refuseApp(channel, url);
    else if (downloadRequest !== null || downloads.cannotBeShown(url)) downloads.start(url, downloadRequest ?? '');
    else return;
    event.preventDefault();
  });

  // The watcher's world hears neither of values that script sets nor of what happens inside shadow roots.
  wrapSetter(HTMLInputElement.prototype, 'value', (field, _, native) => {
    native();
    secrets.check(field);
  });
  wrap(Element.prototype, 'attachShadow', (_, __, native) => {
    const root = native() as ShadowRoot;
    if (root.mode === 'closed') {
      actions.listen(root);
      secrets.listen(root);
    }
    secrets.observe(root);
    return root;
  });

  for (const method of ['open', 'write', 'writeln']) {
    wrap(Document.prototype, method, (self, _, native) => {
      const result = native();
      if (self === document) tellOfReopening();
      return result;
    });
  }
  performance.addEventListener(REOPENED_EVENT, () => actions.listen(window));

  return { ...windows.commands, retell: outbox.retell, blob: downloads.take, answer: divertClipboard(channel) };
});
