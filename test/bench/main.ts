import { cpus } from 'node:os';
import { ELECTRON, NO_ELECTRON } from '../app/support/app.ts';
import { withPasswordManager } from '../support/password-manager.ts';
import { Stage, type StageOptions } from '../support/stage.ts';
import { benchApp } from './app.ts';
import { benchClients } from './clients.ts';
import { benchDevTools } from './devtools.ts';
import { against, table } from './measuring.ts';
import { benchService } from './service.ts';
import { benchSeveral } from './several.ts';
import { benchTools, toolsTable } from './tools.ts';

const onStage = (bench, options?: StageOptions) => async () => {
  const stage = new Stage();
  try {
    return await bench(await stage.start(options));
  } finally {
    await stage.dispose();
  }
};

const PARTS = {
  devtools: onStage(benchDevTools),
  clients: onStage(benchClients),
  several: onStage(benchSeveral),
  service: onStage(benchService, { chrome: withPasswordManager }),
  tools: async () => toolsTable(await benchTools()),
  app: async () =>
    !ELECTRON
      ? `Skipped: ${NO_ELECTRON}.`
      : table(
          ['Work', 'Result'],
          (await benchApp()).map(({ name, value, unit, limit }) => [name, against(value, limit, ` ${unit}`)]),
        ),
};

const wanted = process.argv.slice(2);
if (!wanted.every((part) => part in PARTS)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const part of wanted.length > 0 ? wanted : Object.keys(PARTS))
  console.log(`\n## ${part}\n\n${await PARTS[part]()}`);
process.exit();
