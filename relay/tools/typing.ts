import type { FieldInfo, Typed } from '../page/tools/fields.ts';
import { MAX_VALUE_LENGTH } from '../page/tools/marks.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { Visit } from './call.ts';
import { ifGone } from './document.ts';
import { chordEvents, type KeyEvent, keystroke } from './keys.ts';
import { aim, click } from './mouse.ts';
import { fenced } from './output.ts';
import { Obstacle, onceOnly, type Target } from './targets.ts';

/** Text up to this long is typed again key by key if the field did not take it at once. */
const MAX_KEYED_LENGTH = 100;

export async function sendKeys(visit: Visit, events: KeyEvent[], target?: Target): Promise<void> {
  const { tab, page } = visit;
  await visit.check('act', target?.document.frame);
  for (const { text } of events) if (text && text !== '\r') page.session.supplied.typed(text);
  await Promise.all(events.map((event) => tab.root.send('Input.dispatchKeyEvent', event))).catch((error) => {
    // A key that closes its own popup gets no reply.
    if (!tab.gone || !tab.popups.opener) throw error;
  });
}

async function insert(visit: Visit, target: Target, text: string): Promise<void> {
  await visit.check('act', target.document.frame);
  visit.page.session.supplied.typed(text);
  await visit.tab.root.send('Input.insertText', { text });
}

async function typeKeyByKey(visit: Visit, target: Target, text: string): Promise<void> {
  for (const character of text) {
    const events = keystroke(character);
    await (events ? sendKeys(visit, events, target) : insert(visit, target, character));
  }
}

/** All at once, as an input method does. A last real key wakes the pages that listen only for keys. */
async function typeAtOnce(visit: Visit, target: Target, text: string, endWithKey: boolean): Promise<void> {
  const last = endWithKey ? keystroke(text.slice(-1)) : undefined;
  const bulk = last ? text.slice(0, -1) : text;
  if (bulk) await insert(visit, target, bulk);
  if (last) await sendKeys(visit, last, target);
}

/** A code editor indents and closes brackets as one types, but takes pasted text as it is. No clipboard is involved. */
async function paste(visit: Visit, { document }: Target, text: string): Promise<void> {
  await visit.check('act', document.frame);
  visit.page.session.supplied.typed(text);
  await visit.tab.pages.watcher(document.frame, 'paste', { 'text/plain': text });
}

/** Gives an element the keyboard. Only a click moves it into another frame, or into a field that waits for one. */
export async function focus(visit: Visit, target: Target, selection: 'all' | 'end' | null, isUnseen = false) {
  const { document, id } = target;
  const point = isUnseen ? undefined : await aim(target, 'type');
  if (point instanceof Obstacle) return point;
  let obstacle = await document.call('focus', id, selection);
  if (obstacle && selection && !isUnseen) {
    const missed = await click(visit, target);
    if (missed) return missed;
    obstacle = await onceOnly(document.call('focus', id, selection));
    if (obstacle) throw new Obstacle(target, obstacle).toError(visit);
  }
  return obstacle ? new Obstacle(target, obstacle) : undefined;
}

async function enter(visit: Visit, target: Target, field: FieldInfo, text: string, append: boolean): Promise<string> {
  const { document, id } = target;
  const isEditor = field.kind === 'editor';
  const press = (chord: string) => sendKeys(visit, chordEvents(chord, field.isMac), target);
  // An editor keeps a selection of its own, over text that it may not have drawn.
  if (isEditor) await press(append ? (field.isMac ? 'Meta+ArrowDown' : 'Control+End') : 'Mod+A');
  if (text === '' && !append) await press('Delete');
  else if (field.takesOneKey) await typeKeyByKey(visit, target, text);
  else if (field.isStandIn) await paste(visit, target, text);
  else await typeAtOnce(visit, target, text, !isEditor);
  if (field.takesOneKey && text.length > 1) return '';

  const check = async () => {
    if (isEditor) await document.call('nextFrame');
    return document.call('checkTyped', id, text, append);
  };
  // A field that is gone has made the page move on, as a code does with its last digit.
  let typed = await check().catch(ifGone);
  if (typed?.verdict === 'different' && !isEditor && !append && text.length <= MAX_KEYED_LENGTH) {
    // Input masks expect one key at a time.
    if (!(await document.call('focus', id, 'all'))) await typeKeyByKey(visit, target, text);
    typed = await check().catch(ifGone);
  }
  if (typed?.verdict === 'different') throw toolErrors.notKept(target.name, fenced(typed.holds));
  return typed ? noteOn(typed.verdict, text, append) : '';
}

/** The outline shows a value on one line and cut short, so a longer text is vouched for. */
function noteOn(verdict: Exclude<Typed['verdict'], 'different'>, text: string, append: boolean): string {
  const lineCount = text.trimEnd().split('\n').length;
  const size = lineCount > 1 ? `${lineCount} lines` : `${text.length} characters`;
  const isShownWhole = lineCount === 1 && text.length <= MAX_VALUE_LENGTH;
  return {
    same: isShownWhole ? '' : `${size}; the field${append ? "'s end" : ''} matches.`,
    sameInView: `${size}; the editor draws only a part, which matches.`,
    rebroken: 'The field matches, but for its line breaks.',
    formatted: 'The page reformatted the text.',
    unreadable: 'This editor does not show all its text, so check the result.',
  }[verdict];
}

/** Types into a text field or editor and checks that it holds the text. The result is a note for the agent, or empty. */
export async function typeInto(
  visit: Visit,
  target: Target,
  field: FieldInfo,
  text: string,
  append = false,
): Promise<string | Obstacle> {
  const obstacle = await focus(visit, target, append ? 'end' : 'all', field.isStandIn);
  return obstacle ?? onceOnly(enter(visit, target, field, text, append));
}
