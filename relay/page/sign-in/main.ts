import { SIGN_IN_KEY } from '../messages.ts';
import { api } from './api.ts';

if (!(Symbol.for(SIGN_IN_KEY) in globalThis)) Reflect.set(globalThis, Symbol.for(SIGN_IN_KEY), api);
