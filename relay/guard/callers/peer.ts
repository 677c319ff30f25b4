import { homedir, tmpdir } from 'node:os';
import { isAbsolute } from 'node:path';
import type { Agent } from '../../protocol/identity.ts';
import type { Connection, Lineage, ProcessTable } from './process-table.ts';
import { nameOf } from './recognise.ts';

/** The process at the far end of one connection. Each fact is looked up once, and only if it is needed. */
export class Peer {
  #lineage?: Promise<Lineage>;
  #ownsSocket?: Promise<boolean>;
  #folders?: Promise<Pick<Agent, 'cwd' | 'tmp'>>;

  constructor(
    private readonly table: ProcessTable,
    private readonly connection: Connection,
    private readonly statedPid?: number,
  ) {}

  lineage(): Promise<Lineage> {
    this.#lineage ??= Promise.resolve(this.statedPid ?? this.table.ownerOf(this.connection)).then((pid) =>
      pid ? this.table.lineageOf(pid) : [],
    );
    return this.#lineage;
  }

  /** Whether the stated pid is true. */
  ownsSocket(): Promise<boolean> {
    this.#ownsSocket ??= this.table.ownerOf(this.connection, this.statedPid).then((pid) => pid !== undefined);
    return this.#ownsSocket;
  }

  async name(): Promise<string> {
    const [info] = await this.lineage();
    return info ? nameOf(info) : 'An unknown program';
  }

  /** The project is where the app was started, wherever its shell has gone since. */
  folders(appPid?: number): Promise<Pick<Agent, 'cwd' | 'tmp'>> {
    this.#folders ??= this.lineage().then(async (lineage) => {
      const appCwd = appPid ? await this.table.cwdOf(appPid) : undefined;
      // An app that was opened from the Dock stands in no project.
      const isProject = appCwd && appCwd !== '/' && appCwd !== homedir();
      const stated = lineage.find(({ env }) => env.TMPDIR)?.env.TMPDIR;
      return {
        cwd: isProject ? appCwd : lineage[0] && (await this.table.cwdOf(lineage[0].pid)),
        tmp: stated && isAbsolute(stated) ? stated : tmpdir(),
      };
    });
    return this.#folders;
  }
}
