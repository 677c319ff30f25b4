import type { Channel } from '../channel.ts';
import { prototypeOf, wrap } from './patch.ts';
import { refusePrompts } from './prompts.ts';

// A client's isolated world has built-ins of its own, which the shim in the page's world does not cover.

const unheard: Channel = { sealed: false, tell: () => undefined };
const refuse = () => Promise.reject(new DOMException("Use the page's own world for this.", 'NotAllowedError'));

refusePrompts(unheard);
wrap(window, 'open', () => null);
for (const method of ['read', 'readText', 'write', 'writeText']) wrap(prototypeOf('Clipboard'), method, refuse);
