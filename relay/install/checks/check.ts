import { RelayError } from '../../protocol/errors/relay-error.ts';
import type { Finding } from '../../protocol/install.ts';

export interface Check extends Finding {
  /** Makes the fix, where a program can. */
  repair?: () => Promise<unknown>;
}

export interface Fault {
  detail: string;
  fix: string;
  repair?: Check['repair'];
}

/** `look` says in a few words what is well, or describes the fault. A coded error is a fault that names its own fix. */
export async function check(
  id: string,
  title: string,
  look: () => string | Fault | Promise<string | Fault>,
): Promise<Check> {
  try {
    const seen = await look();
    return typeof seen === 'string' ? { id, title, ok: true, detail: seen } : { id, title, ok: false, ...seen };
  } catch (error) {
    const [detail = '', ...fix] = RelayError.from(error).detail.split(/(?<=\.) (?=[A-Z])/);
    return { id, title, ok: false, detail, fix: fix.join(' ') };
  }
}
