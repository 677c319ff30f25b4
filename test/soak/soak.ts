import { setTimeout as sleep } from 'node:timers/promises';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { median, residentMegabytes } from '../bench/measuring.ts';
import { Cdp } from '../support/cdp.ts';
import { eventually } from '../support/processes.ts';
import type { Stage } from '../support/stage.ts';

const PAGE = `<body style="margin:0;height:100vh" onclick="clicks.push(step)"><script>clicks = []; owner = location.hash.slice(1)</script>`;
/** What an agent may be told while something is being killed under it. */
const EXPECTED =
  /^(INTERRUPTED|PROFILE_OFFLINE|TIMEOUT|UNAVAILABLE)|socket closed|ECONN|socket hang up|Cannot find context/;

/** One agent with one lasting tab, in which it clicks numbered steps. Now and then it opens a second tab and closes it. */
class Worker {
  steps = 0;
  /** The steps that were reported as done. */
  readonly done: number[] = [];
  readonly faults: string[] = [];
  cdp: Cdp | undefined;
  #page;
  #targetId: string | undefined;

  constructor(
    readonly name: string,
    private readonly url: string,
    private readonly address: string,
  ) {}

  async connect() {
    if (this.#page && this.cdp.socket.readyState === this.cdp.socket.OPEN) return this.#page;
    this.#page = undefined;
    this.cdp?.socket.terminate();
    this.cdp = Object.assign(await Cdp.connect(this.url), { keepsEvents: false });
    if (!this.#targetId) this.#targetId = (await this.cdp.open(`${this.address}#${this.name}`)).targetId;
    // It fails, and does not say that there are no tabs, while the extension is away.
    await this.cdp.send('Browser.getVersion');
    await this.tidy();
    this.#page = await this.cdp.attach(this.#targetId);
    return this.#page;
  }

  async tidy() {
    for (const { targetId, url } of await this.cdp.pages()) {
      if (url !== 'about:blank' && !url.endsWith(`#${this.name}`))
        this.faults.push(`cross-talk: ${this.name} was shown ${url}`);
      if (targetId !== this.#targetId) await this.cdp.send('Target.closeTarget', { targetId });
    }
  }

  async step(opensTab: boolean) {
    try {
      const page = await this.connect();
      const step = ++this.steps;
      const owner = await page.evaluate(`step = ${step}, owner`);
      if (owner !== this.name) this.faults.push(`cross-talk: ${this.name} read ${owner}`);
      await page.clickAt(20, 20);
      this.done.push(step);
      if (opensTab) await this.cdp.send('Target.createTarget', { url: 'about:blank' }).then(() => this.tidy());
    } catch (error) {
      if (!EXPECTED.test(error.message)) this.faults.push(`${this.name}: ${error.message}`);
      await sleep(100);
    }
  }

  /** Holds what it was told against what its page saw. */
  async verify() {
    const clicks = await eventually(async () => (await this.connect()).evaluate('clicks')).catch(() => undefined);
    if (!clicks) return [...this.faults, `tab lost: ${this.name}`];
    const doubled = clicks
      .filter((step, index) => clicks.indexOf(step) !== index)
      .map((step) => `action doubled: ${this.name} ${step}`);
    const missing = this.done
      .filter((step) => !clicks.includes(step))
      .map((step) => `action lost: ${this.name} ${step}`);
    await this.cdp.send('Browser.close');
    return [...this.faults, ...doubled, ...missing];
  }
}

/** Runs agents while killing the relay, the extension's worker and the clients at seeded random times. */
export async function soak(stage: Stage, { agents, seconds, seed, meanGapSeconds = 10 }) {
  const { relay, chrome, desktop, person, site } = stage;
  const dice = (offset) => {
    const generator = xoroshiro128plus(seed + offset);
    return (sides) => uniformInt(generator, 0, sides - 1);
  };
  const address = site.page(PAGE);
  const workers: Worker[] = [];
  for (let index = 0; index < agents; index++) {
    workers.push(
      new Worker(`agent-${index}`, (await person.call('keys.add', { name: `agent-${index}` })).url, address),
    );
    await workers[index].connect();
  }
  const editor = await desktop.openEditor();
  const [focus, ownTab] = [await desktop.watchFocus(), await chrome.activeTab()];
  const start = Date.now();
  const isOver = () => Date.now() > start + seconds * 1000;

  const kills = { relay: 0, worker: 0, client: 0 };
  const killers = {
    relay: () => relay.kill().then(() => relay.start()),
    worker: () => chrome.stopWorker(),
    client: (roll) => workers[roll(agents)].cdp?.socket.terminate(),
  };
  const havoc = async (roll) => {
    for (let turn = 0; await sleep(1000 + roll(meanGapSeconds * 2000 - 2000), !isOver()); turn++) {
      // The relay is left alone for the second half, so that its memory has time to show a leak.
      const kinds = Object.keys(killers).slice(Date.now() - start > seconds * 500 ? 1 : 0);
      const kind = kinds[turn < kinds.length ? turn : roll(kinds.length)];
      await killers[kind](roll);
      kills[kind]++;
    }
  };
  const memory: number[] = [];
  const sample = async () => {
    await sleep(seconds * 600);
    while (await sleep(seconds * 10, !isOver()))
      if (process.platform === 'linux') memory.push(residentMegabytes(relay.pid));
  };
  const work = async (worker, roll) => {
    while (await sleep(roll(500), !isOver())) await worker.step(roll(60) === 0);
  };
  await Promise.all([havoc(dice(0)), sample(), ...workers.map((worker, index) => work(worker, dice(index + 1)))]);

  const faults = (await Promise.all(workers.map((worker) => worker.verify()))).flat();
  const hasOnlyOwnTab = async () => (await chrome.tabs()).length === 1 && (await chrome.groups()).length === 0;
  await eventually(hasOnlyOwnTab).catch(async () =>
    faults.push(`tabs leaked: ${(await chrome.tabs()).map(({ url }) => url)}`),
  );
  if (focus.changes.length > 0 || (await chrome.activeTab()).id !== ownTab.id)
    faults.push(`focus changed: ${focus.changes}`);
  faults.push(
    ...relay
      .log()
      .split('\n')
      .filter((line) => /INTERNAL|unhandled|uncaught|\bat /i.test(line)),
  );
  await editor.close();
  const half = memory.length >> 1;
  return {
    faults,
    kills,
    clicks: workers.reduce((sum, { done }) => sum + done.length, 0),
    megabytes: { earlier: median(memory.slice(0, half)), later: median(memory.slice(half)) },
  };
}
