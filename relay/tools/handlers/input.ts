import type { Point } from '../../page/tools/aim.ts';
import { RelayError } from '../../protocol/errors/relay-error.ts';
import { toolErrors } from '../../protocol/errors/tools.ts';
import { type Handlers, type Visit, visiting } from '../call.ts';
import { ifGone } from '../document.ts';
import { fill } from '../filling.ts';
import { chordEvents, modifiersOf } from '../keys.ts';
import { aim, type Click, click, drag, toViewport } from '../mouse.ts';
import { lines } from '../output.ts';
import { perform } from '../report.ts';
import { Obstacle, type Target, withTarget } from '../targets.ts';
import { focus, sendKeys } from '../typing.ts';

export function clickOn(visit: Visit, name: string, options?: Click): Promise<undefined> {
  return withTarget(visit, name, 'click', (target) => click(visit, target, options));
}

/** Where a drag ends. Unless the page has scrolled since, that is where the target was found uncovered. */
async function dropPoint(visit: Visit, name: string): Promise<() => Promise<Point>> {
  const cornerOf = async ({ document, id }: Target) => toViewport(document, await document.call('origin', id));
  return withTarget(visit, name, 'read', async (target) => {
    const point = await aim(target, 'point');
    if (point instanceof Obstacle) return point;
    if (target.point) return async () => point;
    const before = await cornerOf(target);
    return async () => {
      const now = await cornerOf(target);
      return { x: point.x + now.x - before.x, y: point.y + now.y - before.y };
    };
  });
}

export const inputHandlers: Handlers<'click' | 'type' | 'fill_form' | 'press' | 'scroll' | 'drag' | 'dialog'> = {
  click: ({ target, how, hold, accept, tab_id }, call) =>
    visiting(call, tab_id, async (visit) => {
      const { page } = visit;
      const answer = accept === undefined ? undefined : { ...page.nextAnswer, accept };
      page.nextAnswer = answer ?? page.nextAnswer;
      try {
        return await perform(visit, { name: how === 'hover' ? how : 'click', target }, async () => {
          const modifiers = hold ? modifiersOf(hold, await (await visit.main()).call('isMac')) : 0;
          await clickOn(visit, target, { how, modifiers });
          return how === 'hover' ? 'Hovering.' : 'Clicked.';
        });
      } finally {
        if (page.nextAnswer === answer) page.nextAnswer = undefined;
      }
    }),

  type: ({ target: name, text, append, submit, tab_id }, call) =>
    visiting(call, tab_id, (visit) =>
      perform(visit, { name: 'type', target: name, inputLength: text.length }, async () => {
        const { target, field, note } = await fill(visit, name, text, append);
        if (submit) await sendKeys(visit, chordEvents('Enter', field.isMac), target);
        return lines(submit ? 'Typed, and pressed Enter.' : 'Typed.', note);
      }),
    ),

  fill_form: ({ fields, submit, tab_id }, call) =>
    visiting(call, tab_id, (visit) => {
      const entries = Object.entries(fields);
      const inputLength = entries.reduce((sum, [, value]) => sum + String(value).length, 0);
      return perform(visit, { name: 'type', target: Object.keys(fields).join(', '), inputLength }, async () => {
        const filled: string[] = [];
        const notes: string[] = [];
        try {
          for (const [name, value] of entries) {
            const { target, note } = await fill(visit, name, value);
            // Leaving a field commits it, and closes suggestions that would cover the next one.
            await target.document.call('blur', target.id).catch(ifGone);
            filled.push(name);
            if (note) notes.push(`${name}: ${note}`);
          }
          if (submit) await visit.act({ name: 'click', target: submit }, () => clickOn(visit, submit));
        } catch (error) {
          if (!(error instanceof RelayError) || filled.length === 0) throw error;
          throw toolErrors.stoppedAt(error, `Filled before that: ${filled.join(', ')}. The rest was not done.`);
        }
        return lines(`Filled ${filled.length}${submit ? ', and submitted' : ''}.`, ...notes);
      });
    }),

  press({ keys, target: name, tab_id }, call) {
    const chords = keys.trim() ? keys.trim().split(/\s+/) : ['Space'];
    for (const chord of chords) chordEvents(chord, false);
    // Keys that print are typed text, of which the log keeps only the length.
    const named = chords.filter((chord) => chordEvents(chord, false).every(({ text }) => !text || text === '\r'));
    const deed = {
      name: 'press',
      target: [name, ...named].filter(Boolean).join(' '),
      inputLength: chords.length - named.length,
    };
    return visiting(call, tab_id, (visit) =>
      perform(visit, deed, async () => {
        const main = await visit.main();
        const isMac = await main.call('isMac');
        const target = name
          ? await withTarget(visit, name, 'fill', async (found) => (await focus(visit, found, null)) ?? found)
          : undefined;
        for (const [index, chord] of chords.entries()) {
          // What one key opens must be there for the next.
          if (index > 0 && named.includes(chords[index - 1] as string)) await main.call('nextFrame').catch(ifGone);
          await sendKeys(visit, chordEvents(chord, isMac), target);
        }
        return 'Pressed.';
      }),
    );
  },

  scroll: ({ to, target, tab_id }, call) =>
    visiting(call, tab_id, (visit) =>
      perform(visit, { name: 'scroll', target }, async () => {
        const { at, end, moved } = await (target
          ? withTarget(visit, target, 'read', ({ document, id }) => document.call('scroll', id, to ?? null))
          : (await visit.main()).call('scroll', null, to ?? 'down'));
        return `${moved ? 'Scrolled to' : 'Did not move from'} ${at} of ${end} pixels.`;
      }),
    ),

  drag({ target, to, dx = 0, dy = 0, tab_id }, call) {
    if (!to && !dx && !dy) throw toolErrors.badField('to', 'give a target to drop on, or dx and dy');
    return visiting(call, tab_id, (visit) =>
      perform(visit, { name: 'drag', target: to ? `${target} to ${to}` : target }, async () => {
        const drop = to ? await dropPoint(visit, to) : undefined;
        const destination = async (from: Point) => {
          const { x, y } = (await drop?.()) ?? from;
          return { x: x + dx, y: y + dy };
        };
        await withTarget(visit, target, 'drag', (source) => drag(visit, source, destination));
        return 'Dragged.';
      }),
    );
  },

  dialog: ({ accept, text, tab_id }, call) =>
    visiting(call, tab_id, (visit) => {
      const deed = { name: 'dialog', target: accept ? 'accept' : 'dismiss', inputLength: text?.length };
      const isOpen = visit.tab.dialogs.current !== undefined;
      const run = async () => {
        if (text) visit.page.session.supplied.typed(text);
        visit.page.nextAnswer = { accept, text };
        visit.page.answerDialog();
        if (!isOpen) return `The next confirm or prompt in this tab will be ${accept ? 'accepted' : 'dismissed'}.`;
        visit.page.nextAnswer = undefined;
        return 'Answered.';
      };
      return isOpen ? perform(visit, deed, run) : visit.act(deed, run);
    }),
};
