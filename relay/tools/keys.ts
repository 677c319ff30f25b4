import type { CdpParams } from '../protocol/cdp.ts';
import { toolErrors } from '../protocol/errors/tools.ts';

export type KeyEvent = CdpParams<'Input.dispatchKeyEvent'>;

interface Key {
  key: string;
  code: string;
  keyCode: number;
  text?: string;
  needsShift?: boolean;
}

const BITS_BY_MODIFIER: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: 8 };
const SHIFT = 8;
const CODES_BY_NAME: Record<string, number> = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Shift: 16, Control: 17, Alt: 18, Escape: 27, PageUp: 33, PageDown: 34 },
  ...{ End: 35, Home: 36, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46 },
  ...{ Meta: 91, ContextMenu: 93 },
  ...Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`F${index + 1}`, 112 + index])),
};
const NAMES_BY_SPELLING = new Map([
  ...Object.keys(CODES_BY_NAME).map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({ ctrl: 'Control', cmd: 'Meta', command: 'Meta', option: 'Alt', esc: 'Escape', return: 'Enter' }),
  ...Object.entries({ del: 'Delete', up: 'ArrowUp', down: 'ArrowDown', left: 'ArrowLeft', right: 'ArrowRight' }),
  ['space', ' '],
]);

/** The keys of a US keyboard that give a character: what they give without and with Shift, and their two codes. */
const CHARACTER_KEYS: [characters: string, code: string, keyCode: number][] = [
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letter, index): [string, string, number] => [
    letter.toLowerCase() + letter,
    `Key${letter}`,
    65 + index,
  ]),
  ...[...')!@#$%^&*('].map((sign, digit): [string, string, number] => [digit + sign, `Digit${digit}`, 48 + digit]),
  ['  ', 'Space', 32],
  [';:', 'Semicolon', 186],
  ['=+', 'Equal', 187],
  [',<', 'Comma', 188],
  ['-_', 'Minus', 189],
  ['.>', 'Period', 190],
  ['/?', 'Slash', 191],
  ['`~', 'Backquote', 192],
  ['[{', 'BracketLeft', 219],
  ['\\|', 'Backslash', 220],
  [']}', 'BracketRight', 221],
  ['\'"', 'Quote', 222],
];

/** On a Mac these are the system's doing and not the page's, so Chrome must be told of them. */
const MAC_COMMANDS_BY_CHORD: Record<string, string> = {
  '4 a': 'selectAll',
  '4 z': 'undo',
  '12 Z': 'redo',
  '4 ArrowUp': 'moveToBeginningOfDocument',
  '4 ArrowDown': 'moveToEndOfDocument',
  '4 ArrowLeft': 'moveToLeftEndOfLine',
  '4 ArrowRight': 'moveToRightEndOfLine',
  '4 Backspace': 'deleteToBeginningOfLine',
  '1 ArrowLeft': 'moveWordLeft',
  '1 ArrowRight': 'moveWordRight',
  '1 Backspace': 'deleteWordBackward',
};

function characterKey(character: string, shifted: boolean): Key | undefined {
  const [characters, code, keyCode] = CHARACTER_KEYS.find(([each]) => each.includes(character)) ?? [];
  if (!characters || !code || !keyCode) return undefined;
  const key = shifted ? (characters[1] as string) : character;
  return { key, code, keyCode, text: key, needsShift: key !== characters[0] };
}

function keyNamed(spelling: string, modifiers: number, isMac: boolean, field: string): Key {
  const isMod = /^(mod|controlormeta)$/i.test(spelling);
  const name = isMod ? (isMac ? 'Meta' : 'Control') : (NAMES_BY_SPELLING.get(spelling.toLowerCase()) ?? spelling);
  const keyCode = Object.hasOwn(CODES_BY_NAME, name) && CODES_BY_NAME[name];
  if (keyCode) {
    const code = name in BITS_BY_MODIFIER ? `${name}Left` : name;
    return { key: name, code, keyCode, text: name === 'Enter' ? '\r' : undefined };
  }
  if ([...name].length !== 1) throw toolErrors.badKey(field, spelling);
  // "Control+A" means the A key, not a capital.
  const character = modifiers ? name.toLowerCase() : name;
  return characterKey(character, (modifiers & SHIFT) !== 0) ?? { key: name, code: '', keyCode: 0, text: name };
}

function eventsOf({ key, code, keyCode, text, needsShift }: Key, held: number, isMac: boolean): [KeyEvent, KeyEvent] {
  const modifiers = held | (needsShift ? SHIFT : 0);
  const common = { key, code, windowsVirtualKeyCode: keyCode, modifiers };
  const typed = modifiers & ~SHIFT ? undefined : text;
  const command = isMac ? MAC_COMMANDS_BY_CHORD[`${modifiers} ${key}`] : undefined;
  return [
    { type: typed ? 'keyDown' : 'rawKeyDown', ...common, text: typed, commands: command ? [command] : undefined },
    { type: 'keyUp', ...common },
  ];
}

/** The events of a chord such as `Control+Shift+K`: its keys go down in order, and come up in reverse. */
export function chordEvents(chord: string, isMac: boolean, field = 'keys'): KeyEvent[] {
  const downs: KeyEvent[] = [];
  const ups: KeyEvent[] = [];
  let held = 0;
  for (const spelling of chord.split(/\+(?=.)/)) {
    const key = keyNamed(spelling, held, isMac, field);
    const [down, up] = eventsOf(key, held, isMac);
    held |= BITS_BY_MODIFIER[key.key] ?? 0;
    downs.push(key.key in BITS_BY_MODIFIER ? { ...down, modifiers: held } : down);
    ups.unshift(up);
  }
  return [...downs, ...ups];
}

export function modifiersOf(chord: string | undefined, isMac: boolean): number {
  if (!chord) return 0;
  const keys = chord.split('+').map((spelling) => keyNamed(spelling.trim(), 0, isMac, 'hold').key);
  if (keys.some((key) => !(key in BITS_BY_MODIFIER)))
    throw toolErrors.badField('hold', 'name Shift, Control, Alt, Meta or Mod');
  return keys.reduce((bits, key) => bits | (BITS_BY_MODIFIER[key] ?? 0), 0);
}

/** The events that type one character, or nothing if no key of the keyboard gives it. */
export function keystroke(character: string): KeyEvent[] | undefined {
  const key = character.length === 1 ? characterKey(character, false) : undefined;
  return key && eventsOf(key, 0, false);
}
