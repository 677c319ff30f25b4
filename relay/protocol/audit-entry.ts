import type { AgentId, TabId } from './identity.ts';

/** One line of `audit/YYYY-MM-DD.jsonl`. */
export interface AuditEntry {
  /** ISO 8601, UTC. */
  time: string;
  agent: { id: AgentId; app: string; session?: string; folder?: string };
  profile: string;
  tab?: TabId;
  /** A plain word: `click`, `type`, `navigate`, `script`. */
  action: string;
  /** The DevTools method or tool behind it, or `relay` for a step that the relay took itself. */
  via: string;
  target?: string;
  /** Without query or fragment. */
  url?: string;
  decision: 'allowed' | 'refused';
  /** `ok`, or the error's code. */
  outcome: string;
  durationMs: number;
  resultBytes?: number;
  /** The length of typed text, script arguments or an answer. The text itself is never stored. */
  inputLength?: number;
  /** A short script in full. A long one stands once a day in full, and always by `scriptHash`. */
  script?: string;
  scriptHash?: string;
}
