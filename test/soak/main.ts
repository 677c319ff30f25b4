import { parseArgs } from 'node:util';
import { Stage } from '../support/stage.ts';
import { soak } from './soak.ts';

/** The relay's heap rises and falls by about this much by itself. */
const FLAT_MEGABYTES = 15;

const number = (value) => ({ type: 'string', default: String(value) }) as const;
const { values } = parseArgs({ options: { agents: number(16), seconds: number(600), seed: number(1) } });
const options = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
console.log(`${options.agents} agents for ${options.seconds} s, seed ${options.seed}`);

const stage = new Stage();
const { faults, kills, clicks, megabytes } = await stage
  .start()
  .then(() => soak(stage, options))
  .finally(() => stage.dispose());
if (megabytes.later > megabytes.earlier + FLAT_MEGABYTES) faults.push('memory grew');
console.log(
  `${clicks} clicks, while the relay was killed ${kills.relay} times, the worker ${kills.worker} and a client ${kills.client}.`,
);
console.log(
  `Relay memory in the last two fifths: ${Math.round(megabytes.earlier)} MB, then ${Math.round(megabytes.later)} MB.`,
);
console.log(
  faults.join('\n') || 'No tab lost or leaked, no action doubled or lost, no cross-talk, no focus change, flat memory.',
);
process.exit(faults.length > 0 ? 1 : 0);
