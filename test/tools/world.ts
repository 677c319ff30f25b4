import { worldWith } from '../support/world.ts';
import { toolsOf } from './calling.ts';

/** `tool(name, input)` gives a result's text, and `visit(html)` opens a page of that HTML. */
export function worldWithTools(options?) {
  return worldWith(options).extend({
    tool: ({ agent }, use) => use(toolsOf(agent)),
    visit: ({ tool, site }, use) =>
      use((html: string, host?: string) => tool('navigate', { url: site.page(html, host) })),
  });
}

export const test = worldWithTools();
