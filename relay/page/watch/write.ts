import { tellOfReopening } from '../channel.ts';
import { RESERVED_PREFIX } from '../messages.ts';

type Policy = { createHTML(html: string): string };
declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy };

let policy: Policy | undefined;

/** Replaces the document's content. If the page refuses it, it is left as it was. */
export function write(html: string): void {
  const content = acceptable(html);
  document.open();
  tellOfReopening();
  document.write(content);
  document.close();
}

/** A page that requires Trusted Types requires them of every world. */
function acceptable(html: string): string {
  try {
    document.createElement('template').innerHTML = '';
    return html;
  } catch {
    policy ??= trustedTypes.createPolicy(RESERVED_PREFIX, { createHTML: (text) => text });
    return policy.createHTML(html);
  }
}
