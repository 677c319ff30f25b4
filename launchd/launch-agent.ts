import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { installErrors } from '../relay/protocol/errors/install.ts';
import { launchctl, Status } from './launchctl.ts';
import { type Job, plistOf } from './plist.ts';

const POLL_MS = 100;
const UNLOAD_TIMEOUT_MS = 25_000;
const BOOTSTRAP_ATTEMPTS = 10;

/** One LaunchAgent in the person's login session. */
export class LaunchAgent {
  readonly plistPath: string;
  readonly #domain = `gui/${userInfo().uid}`;
  readonly #target: string;

  constructor(readonly label: string) {
    this.plistPath = join(homedir(), 'Library', 'LaunchAgents', `${label}.plist`);
    this.#target = `${this.#domain}/${label}`;
  }

  /** What `print` writes is no API, but its exit code is. */
  async isLoaded(): Promise<boolean> {
    return (await launchctl('print', this.#target)).status === Status.ok;
  }

  hasPlistOf(job: Job): boolean {
    return existsSync(this.plistPath) && readFileSync(this.plistPath, 'utf8') === plistOf(job);
  }

  /** Leaves the job loaded and running as described, now and at each login. */
  async install(job: Job): Promise<void> {
    const isCurrent = this.hasPlistOf(job);
    // A job that is being unloaded still prints, but cannot be started.
    if (isCurrent && (await launchctl('kickstart', this.#target)).status === Status.ok) return;
    if (!isCurrent) {
      // launchd reads a plist only when it loads it.
      await this.#unload();
      mkdirSync(dirname(this.plistPath), { recursive: true });
      await writeFileAtomic(this.plistPath, plistOf(job), { mode: 0o644 });
    }
    await this.#load();
  }

  /** Ends the job, also for the next login. Says whether there was one. */
  async remove(): Promise<boolean> {
    const hadPlist = existsSync(this.plistPath);
    const wasLoaded = await this.#unload();
    rmSync(this.plistPath, { force: true });
    return hadPlist || wasLoaded;
  }

  /** `bootout` returns before the job is gone, so this waits for that. */
  async #unload(): Promise<boolean> {
    if (!(await this.isLoaded())) return false;
    const { status, output } = await launchctl('bootout', this.#target);
    const expected = [Status.ok, Status.noSuchProcess, Status.inProgress, Status.alreadyInProgress, Status.notFound];
    if (!expected.includes(status)) throw installErrors.launchctl('bootout', status, output);
    const deadline = Date.now() + UNLOAD_TIMEOUT_MS;
    while (await this.isLoaded()) {
      if (Date.now() > deadline) throw installErrors.jobLingers(this.label);
      await sleep(POLL_MS);
    }
    return true;
  }

  async #load(): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      const { status, output } = await launchctl('bootstrap', this.#domain, this.plistPath);
      if (status === Status.ok) return;
      // "Still going away" and "someone else just loaded it" share their codes. Only the second can be started.
      const mayPass = status === Status.inputOutput || status === Status.alreadyInProgress;
      if (mayPass && (await launchctl('kickstart', this.#target)).status === Status.ok) return;
      if (!mayPass || attempt === BOOTSTRAP_ATTEMPTS) throw installErrors.launchctl('bootstrap', status, output);
      await sleep(POLL_MS * 2);
    }
  }
}
