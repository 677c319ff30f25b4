import type { Tab } from '../browser/tab.ts';
import type { ErrorCode } from '../protocol/errors/relay-error.ts';
import type { Access } from '../protocol/rules.ts';

/** Something that an agent wants done, as the guard and the audit log see it. */
export interface Action {
  /** A plain word: `click`, `type`, `navigate`, `script`, `read`. */
  name: string;
  /** The DevTools method or the tool. */
  via: string;
  /** The grant that it needs. With `none` only a pause or a seal stops it. */
  access: Access | 'none';
  tab?: Tab;
  /** Where it leads. The grant is then needed there, and not for the page that the tab has now. */
  destination?: string;
  /** The address of the frame or resource that it is aimed at. The grant is needed there as well as for the page. */
  within?: string;
  /** If the person has to be asked, ask for `act` at once. */
  asksToAct?: boolean;
  /** Whether it waits a while for the person. By default reads and navigations do, and input and script do not. */
  waits?: boolean;
  signal?: AbortSignal;
  /** Housekeeping, which is recorded only when it is refused. */
  quiet?: boolean;
  /** For the log. `run` may fill these in as it learns them. */
  target?: string;
  script?: string;
  inputLength?: number;
  resultBytes?: number;
  /** The code of a failure that is reported in the result and not thrown. */
  failure?: ErrorCode;
}
