import { watchFile } from 'node:fs';
import type { Check } from '../../install/index.ts';
import { command, done } from '../command.ts';
import { loadInstall } from '../context.ts';
import { numberFrom } from '../parse.ts';
import { print, remark, table } from '../terminal.ts';

export const healthCommands = {
  doctor: command({
    summary: 'Check the installation, and give each fault its fix',
    options: { fix: { help: 'Make the fixes that need no person' } },
    async run({ fix }, { home }) {
      const { doctor, programAt, repairAll } = await loadInstall();
      const program = programAt(__dirname);
      if (fix) await repairAll(home, program, ({ title }) => remark(`Repairing: ${title}`));
      const checks = await doctor(home, program);
      return { text: table(checks.flatMap(rowsOf)), json: checks, failed: checks.some((check) => !check.ok) };
    },
  }),

  logs: command({
    summary: "Print the end of the relay's own log",
    options: {
      lines: { value: 'N', help: 'How many lines (default 100)' },
      follow: { help: 'Go on printing, until Ctrl-C' },
    },
    async run({ lines: count = '100', follow }, { home }) {
      const { readLog } = await loadInstall();
      const all = readLog(home);
      const lines = all.slice(Math.max(0, all.length - numberFrom('--lines', count)));
      if (!follow) return done(lines.join('\n') || 'The log is empty.', lines);
      print(lines.join('\n'));
      let printed = all.length;
      watchFile(home.logFile, { interval: 250 }, (now, before) => {
        const current = readLog(home);
        print(current.slice(now.ino === before.ino ? printed : 0).join('\n'));
        printed = current.length;
      });
    },
  }),
};

function rowsOf({ ok, title, detail, fix }: Check) {
  const finding = [ok ? 'ok' : 'FAULT', title, detail];
  return fix ? [finding, ['', '', `Fix: ${fix}`]] : [finding];
}
