import type { Channel } from '../channel.ts';
import { PASSKEY_EVENT } from '../messages.ts';
import { divert, prototypeOf } from './patch.ts';

type Answer = (args: unknown[]) => unknown;

const nothing: Answer = () => undefined;
const rejection: Answer = () => Promise.reject(new DOMException('Permission denied.', 'NotAllowedError'));
const denied: Answer = ([callback]) => {
  if (typeof callback === 'function') callback('denied');
  return Promise.resolve('denied');
};
const noPosition: Answer = ([, onError]) => {
  const error = { code: 1, PERMISSION_DENIED: 1, message: 'User denied Geolocation' };
  if (typeof onError === 'function') setTimeout(() => onError(error));
  return 0;
};

/** Everything that would put native UI, or a voice, in front of the person, and what the page is answered instead. */
const PROMPTS: [what: string, owner: object | string | undefined, methods: string[], answer: Answer][] = [
  ['printing', window, ['print'], nothing],
  ['a file dialog', window, ['showOpenFilePicker', 'showSaveFilePicker', 'showDirectoryPicker'], rejection],
  ['access to screens or fonts', window, ['getScreenDetails', 'queryLocalFonts'], rejection],
  ['notifications', globalThis.Notification, ['requestPermission'], denied],
  ['notifications', 'PushManager', ['subscribe'], rejection],
  ['idle detection', Reflect.get(window, 'IdleDetector'), ['requestPermission'], denied],
  ['the location', 'Geolocation', ['getCurrentPosition', 'watchPosition'], noPosition],
  ['the camera, microphone or screen', 'MediaDevices', ['getUserMedia', 'getDisplayMedia'], rejection],
  ['the camera or microphone', 'Navigator', ['getUserMedia', 'webkitGetUserMedia'], nothing],
  ['the microphone', 'webkitSpeechRecognition', ['start'], nothing],
  ['sharing or MIDI', 'Navigator', ['share', 'requestMIDIAccess'], rejection],
  ['a protocol handler', 'Navigator', ['registerProtocolHandler'], nothing],
  ['a device', 'USB', ['requestDevice'], rejection],
  ['a device', 'HID', ['requestDevice'], rejection],
  ['a device', 'Bluetooth', ['requestDevice'], rejection],
  ['a device', 'Serial', ['requestPort'], rejection],
  ['a payment sheet', 'PaymentRequest', ['show'], rejection],
  ['casting', 'PresentationRequest', ['start'], rejection],
  ['the colour picker', 'EyeDropper', ['open'], rejection],
  ['full screen or the pointer', 'Element', ['requestFullscreen', 'requestPointerLock'], rejection],
  ['full screen', 'Element', ['webkitRequestFullscreen', 'webkitRequestFullScreen'], nothing],
  ['picture-in-picture', 'HTMLVideoElement', ['requestPictureInPicture'], rejection],
  ['picture-in-picture', 'DocumentPictureInPicture', ['requestWindow'], rejection],
  ['speech', 'SpeechSynthesis', ['speak'], nothing],
];

export function refusePrompts(channel: Channel): void {
  for (const [what, owner, methods, answer] of PROMPTS) {
    for (const method of methods) {
      divert(channel, typeof owner === 'string' ? prototypeOf(owner) : owner, method, (_, args) => {
        channel.tell({ kind: 'refused', what });
        return answer(args);
      });
    }
  }
  divert(channel, Document.prototype, 'execCommand', (_, [command], native) =>
    String(command).toLowerCase() === 'print' ? print() : native(),
  );

  for (const method of ['get', 'create']) {
    divert(channel, prototypeOf('CredentialsContainer'), method, (_, args, native) => {
      const options = (args[0] ?? {}) as CredentialRequestOptions & { password?: unknown };
      const { publicKey, signal } = options;
      if (method === 'create' && !publicKey) return native();
      // A conditional request only offers passkeys in the autofill menu, and waits for a choice that may never come.
      if (options.mediation === 'conditional') {
        return new Promise((_, reject) => signal?.addEventListener('abort', () => reject(signal.reason)));
      }
      // Chrome would hand a saved password to any script on the page, the agent's included.
      if (options.password && !publicKey) return Promise.resolve(null);
      channel.tell({ kind: 'refused', what: publicKey ? 'a passkey' : 'an account chooser' });
      if (method === 'get' && publicKey) performance.dispatchEvent(new Event(PASSKEY_EVENT));
      return rejection(args);
    });
  }
}
