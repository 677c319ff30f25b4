import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { z } from 'zod';
import { serverErrors } from '../../protocol/errors/server.ts';
import type { Home } from '../../protocol/home.ts';
import type { BrowserState, ProfileState } from '../../protocol/state.ts';
import { StoredFile } from '../../protocol/stored-file.ts';
import type { Browsing } from '../browsing.ts';
import { hasDisplay } from '../desktop.ts';
import type { Log } from '../log.ts';
import type { ChromeProcess } from './chrome-process.ts';
import { launch, type Mode } from './launch.ts';

const START_TIMEOUT_MS = 60_000;
const BROWSER_NAME = /^[a-z0-9][\w-]{0,39}$/i;

const entrySchema = z.object({ name: z.string().regex(BROWSER_NAME), headless: z.boolean(), stopped: z.boolean() });
const fileSchema = z.object({ browsers: z.array(entrySchema).default([]) });

type Entry = z.output<typeof entrySchema>;

/** Browsers that the relay starts on data folders of their own. To everything else, each is one more profile. */
export class DedicatedBrowsers extends EventEmitter<{ change: [] }> {
  readonly #file: StoredFile<z.output<typeof fileSchema>>;
  readonly #runningByName = new Map<string, { chrome: ChromeProcess; headless: boolean }>();
  readonly #turnsByName = new Map<string, Promise<unknown>>();

  constructor(
    private readonly home: Home,
    private readonly pairingSecret: string,
    private readonly browsing: Browsing,
    private readonly log: Log,
  ) {
    super();
    this.#file = new StoredFile(join(home.dir, 'browsers.json'), fileSchema);
  }

  states(): BrowserState[] {
    return this.#file.value.browsers.map(({ name, headless }) => {
      const running = this.#runningByName.get(name);
      return { name, headless: running?.headless ?? headless, running: Boolean(running) };
    });
  }

  /** Resolves once its profile is connected. Unless told, it has a window wherever there is a display. */
  start(given: string, headless = !hasDisplay()): Promise<BrowserState> {
    if (!BROWSER_NAME.test(given)) throw serverErrors.badBrowserName();
    return this.#inTurn(given, async () => {
      const known = this.#find(given);
      const name = known?.name ?? given;
      const isNamesake = (profile: { name: string }) => profile.name.toLowerCase() === name.toLowerCase();
      const own = this.browsing.dedicatedProfile(name);
      if (!known && this.browsing.profileStates().some((profile) => isNamesake(profile) && profile.id !== own?.id)) {
        throw serverErrors.browserNameTaken(name);
      }
      await this.#run(name, headless ? 'headless' : 'window');
      this.#save({ name, headless, stopped: false });
      return { name, headless, running: true };
    });
  }

  stop(name: string): Promise<void> {
    return this.#inTurn(name, async () => {
      const entry = this.#get(name);
      this.#save({ ...entry, stopped: true });
      await this.#close(entry.name);
    });
  }

  /** The browser behind a profile, whatever that has been renamed to. */
  nameOf(profile: ProfileState): string {
    return (
      this.states().find(({ name }) => this.browsing.dedicatedProfile(name)?.id === profile.id)?.name ?? profile.name
    );
  }

  /** Starts it again, out of sight, unless it was stopped on purpose. */
  revive(given: string): Promise<void> {
    return this.#inTurn(given, async () => {
      const { name, headless, stopped } = this.#get(given);
      if (stopped) throw serverErrors.browserStopped(name);
      if (this.#runningByName.has(name) && this.#isConnected(name)) return;
      await this.#run(name, headless || !hasDisplay() ? 'headless' : 'background');
    });
  }

  /** Gives a headless browser a window for a sign-in, until its next start. Its tabs are lost, its logins kept. */
  reopenHeaded(name: string): Promise<void> {
    return this.#inTurn(name, () => this.#run(this.#get(name).name, 'window'));
  }

  /**
   * On macOS each waits until an agent needs it. Started at login it would be the first Chrome, and macOS would send
   * it the person's links and their clicks on the Dock icon.
   */
  restore(): void {
    if (process.platform === 'darwin') return;
    for (const { name, stopped } of this.#file.value.browsers) {
      if (!stopped) this.revive(name).catch((error) => this.log.write(this.log.coded(error, name).message));
    }
  }

  /** Closes them all, to be restored by the next relay. */
  async close(): Promise<void> {
    await Promise.all([...this.#runningByName.values()].map(({ chrome }) => chrome.close()));
  }

  async #run(name: string, mode: Mode): Promise<void> {
    const headless = mode === 'headless';
    if (this.#runningByName.get(name)?.headless === headless && this.#isConnected(name)) return;
    if (!headless && !hasDisplay()) throw serverErrors.noDisplay(name);
    await this.#close(name);

    const deadline = AbortSignal.timeout(START_TIMEOUT_MS);
    const pairing = { port: this.home.port, secret: this.pairingSecret, dedicated: name };
    const { chrome, loading } = await launch(this.home, pairing, mode, deadline);
    this.#runningByName.set(name, { chrome, headless });
    const ended = chrome.exited.then((reason) => {
      this.#runningByName.delete(name);
      this.log.write(`The browser ${name} has closed`);
      this.emit('change');
      return reason;
    });

    const failure = await Promise.race([
      loading.then((refusal) => refusal ?? this.#until(name, 'connected', deadline)),
      ended,
      once(deadline, 'abort').then(() => 'it did not answer in time'),
    ]);
    if (failure) {
      await chrome.close();
      throw serverErrors.browserFailed(name, failure);
    }
    this.log.write(`Started the browser ${name} (${mode})`);
    this.emit('change');
  }

  async #close(name: string): Promise<void> {
    const running = this.#runningByName.get(name);
    if (!running) return;
    await running.chrome.close();
    await this.#until(name, 'offline', AbortSignal.timeout(5000));
  }

  /** Resolves with what went wrong, or with nothing. */
  async #until(name: string, state: 'connected' | 'offline', signal: AbortSignal): Promise<string | undefined> {
    try {
      while (this.#isConnected(name) !== (state === 'connected'))
        await once(this.browsing.events, 'change', { signal });
      return undefined;
    } catch (error) {
      if (!signal.aborted) throw error;
      return `its extension was not ${state} in time`;
    }
  }

  #isConnected(name: string): boolean {
    return this.browsing.dedicatedProfile(name)?.connected ?? false;
  }

  /** One start or stop at a time for each browser. */
  #inTurn<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#turnsByName.get(name.toLowerCase()) ?? Promise.resolve()).then(work, work);
    this.#turnsByName.set(name.toLowerCase(), turn);
    return turn;
  }

  /** In any letter case, as macOS would take two spellings for one folder. */
  #find(name: string): Entry | undefined {
    return this.#file.value.browsers.find((entry) => entry.name.toLowerCase() === name.toLowerCase());
  }

  #get(name: string): Entry {
    const entry = this.#find(name);
    if (!entry) throw serverErrors.noSuchBrowser(name);
    return entry;
  }

  #save(entry: Entry): void {
    const others = this.#file.value.browsers.filter(({ name }) => name !== entry.name);
    this.#file.save({ browsers: [...others, entry].sort((a, b) => a.name.localeCompare(b.name)) });
    this.emit('change');
  }
}
