/** Times the command line, the audit log, and the ways back from a failure. */
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/processes.ts';
import { CLI } from '../support/relay.ts';
import type { Stage } from '../support/stage.ts';
import { against, median, rounded, sideBySide, table, time } from './measuring.ts';
import { connect, relaySide } from './sides.ts';

function writeMillionEntries(dir) {
  mkdirSync(dir, { recursive: true });
  for (let day = 1; day <= 20; day++) {
    const date = new Date(Date.now() - day * 86_400_000).toISOString().slice(0, 10);
    const lines = Array.from({ length: 50_000 }, (_, index) => {
      const agent = {
        id: `claude:${index % 50}`,
        app: 'claude',
        session: String(index % 50),
        folder: '/Users/me/project',
      };
      const url = `https://${day === 20 && index === 0 ? 'rare' : `app${index % 30}`}.example.com/orders/${index}`;
      return JSON.stringify({
        time: `${date}T12:00:00.000Z`,
        agent,
        profile: 'chrome',
        tab: 1,
        action: 'click',
        via: 'click',
        url,
        decision: 'allowed',
        outcome: 'ok',
        durationMs: 4,
      });
    });
    writeFileSync(join(dir, `${date}.jsonl`), `${lines.join('\n')}\n`);
  }
}

export async function benchService(stage: Stage) {
  const { relay, site, person } = stage;
  const rows = [];
  // Node reads these certificates as it starts, which would hide the command's own cost.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = relay.agentEnv();
  const node = (args) =>
    time(() => {
      const { status, stderr } = spawnSync(process.execPath, args, { env });
      if (status !== 0) throw new Error(String(stderr));
    });
  for (const command of [['url'], ['status'], ['sites', 'list']]) {
    const { bare, ours } = await sideBySide({ bare: ['-e', '0'], ours: [CLI, ...command] }, node, {
      rounds: 21,
      pauseMs: 10,
    });
    rows.push([
      `\`chrome-relay ${command.join(' ')}\`, with its work`,
      `${rounded(ours)} ms, ${against(ours / bare, 1.5)} of \`node -e 0\``,
    ]);
  }

  const urlFor = await relaySide(stage);
  let page = await (await connect(urlFor, 'bench')).open(site.url());
  const recoveries = [];
  for (let round = 0; round < 7; round++) {
    await page.goto(site.url());
    const { objectId } = (await page.send('Runtime.evaluate', { expression: 'document' })).result;
    recoveries.push(
      await time(async () => {
        await page.evaluate("void setTimeout(() => dispatchEvent(new Event('show-menu')))");
        // The handle dies with the session. The next command is held until there is a new one.
        while (await page.send('Runtime.getProperties', { objectId, ownProperties: true }).catch(() => false));
        await page.evaluate('1');
      }),
    );
  }
  rows.push(["From a password manager's frame to the next answer", against(median(recoveries), 250, ' ms')]);

  const returns = [];
  for (let round = 0; round < 5; round++) {
    await relay.kill();
    await relay.start();
    returns.push(
      await time(() =>
        eventually(async () => {
          page = await (await connect(urlFor, 'bench')).attach(page.targetId);
          return page.evaluate('1');
        }),
      ),
    );
  }
  rows.push([
    "From the relay's return after `kill -9` to the next answer, at worst",
    against(Math.max(...returns), 2000, ' ms'),
  ]);
  await page.cdp.close();

  writeMillionEntries(join(relay.home.dir, 'audit'));
  const { audit } = await sideBySide(
    { audit: ['audit', '--host', 'rare.example.com', '--json'] },
    (args) =>
      time(async () => {
        const { stdout } = await person.cli(...args);
        if (!stdout.includes('rare.example.com')) throw new Error(`The entry was not found: ${stdout}`);
      }),
    { rounds: 3 },
  );
  rows.push(['`audit` finds the oldest of a million entries', against(audit, 1000, ' ms')]);
  return table(['Work', 'Result'], rows);
}
