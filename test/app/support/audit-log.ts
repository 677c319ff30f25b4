import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

const ACTIONS = [
  { action: 'navigate', via: 'Page.navigate' },
  { action: 'click', via: 'click', target: 'Save changes' },
  { action: 'type', via: 'type', target: 'Order number', inputLength: 12 },
  { action: 'script', via: 'Runtime.evaluate', script: 'document.querySelectorAll("tr").length', resultBytes: 42 },
];

/** Writes a past day of the audit log, oldest first. The nth entry's URL ends in `/orders/n`. */
export function writeAuditDay(homeDir: string, count: number, daysAgo = 2) {
  const noon = new Date(Date.now() - daysAgo * 86_400_000).setUTCHours(12, 0, 0, 0);
  const lines = Array.from({ length: count }, (_, n) => {
    const app = n % 7 < 5 ? 'claude' : 'codex';
    const refused = n % 11 === 0;
    return JSON.stringify({
      time: new Date(noon + n * 10).toISOString(),
      agent: {
        id: `${app}:earlier`,
        app,
        session: 'earlier',
        folder: app === 'claude' ? '/code/shop' : '/code/billing',
      },
      profile: 'you@company.test',
      tab: 7,
      ...ACTIONS[n % ACTIONS.length],
      url: `https://${n % 5 ? 'admin.shop.test' : 'a-very-long-name.eu-west-1.console.billing.test'}/orders/${n}`,
      decision: refused ? 'refused' : 'allowed',
      outcome: refused ? 'APPROVAL_PENDING' : 'ok',
      durationMs: n % 90,
    });
  });
  mkdirSync(join(homeDir, 'audit'), { recursive: true });
  appendFileSync(join(homeDir, 'audit', `${new Date(noon).toISOString().slice(0, 10)}.jsonl`), `${lines.join('\n')}\n`);
}
