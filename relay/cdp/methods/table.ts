import type { AnyRoute, Routes } from '../route.ts';
import { browserMethods } from './browser.ts';
import { cookieMethods } from './cookies.ts';
import { documentMethods } from './document.ts';
import { emulationMethods } from './emulation.ts';
import { inputMethods } from './input.ts';
import { networkMethods } from './network.ts';
import { pageMethods } from './page.ts';
import { runtimeMethods } from './runtime.ts';

const table: Routes = {
  ...browserMethods,
  ...cookieMethods,
  ...documentMethods,
  ...emulationMethods,
  ...inputMethods,
  ...networkMethods,
  ...pageMethods,
  ...runtimeMethods,
};

/** Every DevTools method that the relay knows. One that is not here is refused. */
export const routesByMethod = new Map(Object.entries(table) as [string, AnyRoute][]);
