import type { FieldInfo, FieldKind } from '../page/tools/fields.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import type { Visit } from './call.ts';
import { ifGone } from './document.ts';
import { aim, click } from './mouse.ts';
import { fenced } from './output.ts';
import { Obstacle, onceOnly, TARGET_WAIT_MS, type Target, withTarget } from './targets.ts';
import { typeInto } from './typing.ts';

export type Value = string | number | boolean | string[];

/** The result is a note for the agent, or empty. */
type Filler = (
  visit: Visit,
  target: Target,
  field: FieldInfo,
  value: Value,
  append: boolean,
) => Promise<string | Obstacle>;

const WORDS_FOR_ON = /^(true|on|yes|checked|1)$/i;
const WORDS_FOR_OFF = /^(false|off|no|unchecked|0|)$/i;

const listOf = (value: Value) => (Array.isArray(value) ? value : [String(value)]);

function refuse(visit: Visit, target: Target, reason: string): never {
  throw new Obstacle(target, reason).toError(visit);
}

const type: Filler = (visit, target, field, value, append) =>
  typeof value === 'boolean' || Array.isArray(value)
    ? refuse(visit, target, 'takes text')
    : typeInto(visit, target, field, String(value), append);

async function setChecked(
  visit: Visit,
  target: Target,
  isChecked: boolean,
  wanted: boolean,
): Promise<string | Obstacle> {
  if (isChecked === wanted) return '';
  const obstacle = await click(visit, target);
  if (obstacle) return obstacle;
  const stateNow = async () => (await target.document.call('fieldInfo', target.id).catch(ifGone))?.checked ?? wanted;
  if ((await stateNow()) === wanted) return '';
  await target.document.call('nextFrame').catch(ifGone);
  if ((await stateNow()) === wanted) return '';
  throw toolErrors.notKept(target.name, fenced(wanted ? 'unchecked' : 'checked'));
}

const toggle: Filler = (visit, target, { checked }, value) => {
  const word = String(value).trim();
  if (!WORDS_FOR_ON.test(word) && !WORDS_FOR_OFF.test(word)) refuse(visit, target, 'takes true or false');
  return setChecked(visit, target, checked, WORDS_FOR_ON.test(word));
};

const choose: Filler = async (visit, target, field, value) => {
  if (typeof value === 'boolean') return toggle(visit, target, field, value, false);
  for (const wanted of listOf(value)) {
    const option = await target.document.call('optionOf', target.id, wanted);
    if ('obstacle' in option) return new Obstacle(target, option.obstacle);
    const result = await setChecked(visit, { ...target, id: option.id, point: undefined }, option.checked, true);
    if (result instanceof Obstacle) return result;
  }
  return '';
};

/** A page's own drop-down: open it, then click the option once it shows. */
const pickFromMenu: Filler = async (visit, target, _, value) => {
  const obstacle = await click(visit, target);
  if (obstacle) return obstacle;
  const pick = async (wanted: string) => {
    for (const deadline = Date.now() + TARGET_WAIT_MS; ; ) {
      await target.document.call('nextFrame');
      const option = await target.document.call('optionOf', target.id, wanted);
      const missed =
        'id' in option
          ? await click(visit, { ...target, id: option.id, point: undefined })
          : new Obstacle(target, option.obstacle);
      if (!missed) return;
      if (Date.now() > deadline) throw missed.toError(visit);
    }
  };
  for (const wanted of listOf(value)) await onceOnly(pick(wanted));
  return '';
};

function setDirectly(set: (target: Target, value: Value) => Promise<string | null>): Filler {
  return async (visit, target, _, value) => {
    const point = await aim(target, 'type');
    if (point instanceof Obstacle) return point;
    await visit.check('act', target.document.frame);
    const reason = await onceOnly(set(target, value));
    return reason ? new Obstacle(target, reason) : '';
  };
}

const FILLERS: Record<FieldKind, Filler> = {
  text: type,
  editor: type,
  toggle,
  choice: choose,
  menu: pickFromMenu,
  select: setDirectly(({ document, id }, value) => document.call('selectOptions', id, listOf(value))),
  picker: setDirectly(({ document, id }, value) => document.call('setPicker', id, String(value))),
  file: (visit, target) => refuse(visit, target, 'takes files: use upload'),
  none: (visit, target) => refuse(visit, target, 'is not a field, and holds no single field'),
};

/** Gives a field of any kind its value. */
export function fill(
  visit: Visit,
  name: string,
  value: Value,
  append = false,
): Promise<{ target: Target; field: FieldInfo; note: string }> {
  return withTarget(visit, name, 'fill', async (found) => {
    const field = await found.document.call('fieldInfo', found.id);
    const target = { ...found, id: field.id };
    const note = await FILLERS[field.kind](visit, target, field, value, append);
    return note instanceof Obstacle ? note : { target, field, note };
  });
}
