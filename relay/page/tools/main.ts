import { api, handles } from './api.ts';
import { StaleElement } from './ids.ts';
import { API_KEY } from './marks.ts';

/** The answer is one string, which crosses the debugger far faster than an object does. */
async function call(name: keyof typeof api, args: unknown[]): Promise<string> {
  try {
    return JSON.stringify({ value: await Reflect.apply(api[name], undefined, args) });
  } catch (error) {
    if (error instanceof StaleElement) return JSON.stringify({ stale: true });
    if (error instanceof RangeError) return JSON.stringify({ tooDeep: true });
    throw error;
  }
}

if (!(Symbol.for(API_KEY) in globalThis)) Reflect.set(globalThis, Symbol.for(API_KEY), { call, ...handles });
