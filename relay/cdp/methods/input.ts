import { forward, inPage, send, setting } from '../forward.ts';
import { each, list, type Routes, text } from '../route.ts';

const SHORTCUT_MODIFIERS = 1 | 2 | 4;

export const inputMethods = {
  'Input.dispatchMouseEvent': inPage(({ params: { type, x, y } }) => {
    const name = type === 'mouseWheel' ? 'scroll' : type === 'mouseMoved' ? 'hover' : 'click';
    return {
      name,
      access: 'act',
      quiet: type === 'mouseMoved' || type === 'mouseReleased',
      target: `${Math.round(x)},${Math.round(y)}`,
    };
  }, send),

  'Input.dispatchKeyEvent': inPage(({ agent, params: { type, key = '', text: typed = '', modifiers = 0 } }) => {
    const isDown = type !== 'keyUp';
    const isPrintable = /^\P{Cc}/u.test(text(typed, 'text'));
    if (isDown && isPrintable) agent.supplied.typed(typed);
    else if (isDown && key === 'Backspace') agent.supplied.typed('\b');
    // Only a key's name is recorded, and a single character is a name only as part of a shortcut.
    const isNamed = /^[A-Z][A-Za-z0-9]+$/.test(key) || (!isPrintable && (modifiers & SHORTCUT_MODIFIERS) !== 0);
    if (isPrintable || !isNamed)
      return { name: 'type', access: 'act', quiet: !isDown || !isPrintable, inputLength: typed.length };
    return { name: 'press', access: 'act', quiet: !isDown, target: key };
  }, send),

  'Input.insertText': inPage(({ agent, params }) => {
    agent.supplied.typed(text(params.text, 'text'));
    return { name: 'type', access: 'act', inputLength: params.text.length };
  }, send),
  'Input.imeSetComposition': inPage(
    ({ params }) => ({ name: 'type', access: 'act', inputLength: text(params.text, 'text').length }),
    send,
  ),

  'Input.dispatchDragEvent': inPage(
    ({ params }) => ({ name: 'drag', access: 'act', quiet: params.type !== 'drop' }),
    async (call) => {
      const { data } = call.params;
      if (data?.files) data.files = await call.agent.readablePaths(list(data.files, 'data.files'));
      return send(call);
    },
  ),
  ...each(
    'Input',
    ['dispatchTouchEvent', 'emulateTouchFromMouseEvent', 'synthesizeTapGesture'],
    forward('act', 'click'),
  ),
  ...each('Input', ['synthesizeScrollGesture', 'synthesizePinchGesture'], forward('act', 'scroll')),
  'Input.cancelDragging': forward('act', 'drag', { quiet: true }),
  'Input.setInterceptDrags': setting(),
} satisfies Routes;
