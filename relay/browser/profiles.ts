import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { browserErrors } from '../protocol/errors/browser.ts';
import type { Home } from '../protocol/home.ts';
import type { ProfileId } from '../protocol/identity.ts';
import type { Hello } from '../protocol/link.ts';
import type { ProfileState } from '../protocol/state.ts';
import { StoredFile } from '../protocol/stored-file.ts';
import { greet } from './link/handshake.ts';
import { Link } from './link/link.ts';
import { Profile } from './profile.ts';

const recordSchema = z.object({
  id: z.string(),
  /** Stands in for the email where there is none, or another profile has the same. */
  name: z.string(),
  isRenamed: z.boolean().default(false),
  email: z.string().nullable(),
  dedicated: z.string().optional(),
});
const fileSchema = z.object({ profiles: z.array(recordSchema).default([]), chosenDefault: z.string().optional() });
type ProfileRecord = z.output<typeof recordSchema>;

/** A running extension finds a relay that has just started, or whose socket dropped, within this time. */
const RECONNECT_MS = 2500;
const START_MS = 15_000;

const fold = (name: string) => name.trim().normalize('NFC').toLowerCase();

const connects = (profile: Profile, ms: number) =>
  once(profile, 'connected', { signal: AbortSignal.timeout(ms) }).then(Boolean, () => false);

/** Every profile that has ever connected, with names that hold whatever order they come back in. */
export class Profiles extends EventEmitter<{ change: []; added: [Profile]; fault: [unknown] }> {
  readonly #file: StoredFile<z.output<typeof fileSchema>>;
  readonly #profilesById = new Map<ProfileId, Profile>();
  readonly #startsById = new Map<ProfileId, Promise<void>>();

  constructor(
    private readonly home: Home,
    private readonly start: (profile: ProfileState) => Promise<void>,
  ) {
    super();
    this.#file = new StoredFile(join(home.dir, 'profiles.json'), fileSchema);
    for (const record of this.#records) this.#add(record);
  }

  all(): Profile[] {
    return [...this.#profilesById.values()];
  }

  async accept(socket: WebSocket, pairingSecret: string): Promise<void> {
    const hello = await greet(socket, pairingSecret, this.home.port);
    if (socket.readyState !== socket.OPEN) return;
    const record = this.#recordFor(hello);
    const others = this.#records.filter(({ id }) => id !== record.id);
    const known = this.#records.find(({ id }) => id === record.id);
    if (JSON.stringify(known) !== JSON.stringify(record)) {
      this.#save(known ? this.#records.map((other) => (other === known ? record : other)) : [...others, record]);
    }
    const profile = this.#profilesById.get(record.id) ?? this.#add(record);
    profile.name = record.name;
    profile.connect(new Link(socket), hello);
  }

  /** By name, email or id, in any letter case. Without one, the default. */
  get(nameOrId?: string): Profile {
    const wanted = fold(nameOrId ?? '');
    const record = wanted
      ? (this.#records.find(({ id, name }) => fold(id) === wanted || fold(name) === wanted) ??
        this.#records.find(({ email }) => email && fold(email) === wanted))
      : this.#default();
    const profile = record && this.#profilesById.get(record.id);
    if (profile) return profile;
    if (!nameOrId || !wanted) throw browserErrors.noProfiles();
    throw browserErrors.unknownProfile(
      nameOrId,
      this.#records.map(({ name }) => name),
    );
  }

  ofBrowser(browserName: string): Profile | undefined {
    const record = this.#records.findLast(({ dedicated }) => dedicated === browserName);
    return record && this.#profilesById.get(record.id);
  }

  /** The name of the dedicated browser that this profile is, if it is one. */
  browserOf(profile: Profile): string | undefined {
    return this.#records.find(({ id }) => id === profile.id)?.dedicated;
  }

  /** Gives a profile that has only just lost the relay the time to find it again. True if it is connected then. */
  async comesBack(profile: Profile): Promise<boolean> {
    const left = Math.ceil(profile.offlineSince + RECONNECT_MS - performance.now());
    return profile.link !== undefined || (left > 0 && connects(profile, left));
  }

  /** Resolves once the profile is connected, starting it if need be. It never falls back on another. */
  async online(profile: Profile): Promise<void> {
    if (profile.link) return;
    const bringUp = async () => {
      if (await this.comesBack(profile)) return;
      const connecting = connects(profile, START_MS);
      const state = this.states().find(({ id }) => id === profile.id);
      if (state) await this.start(state);
      if (!profile.link && !(await connecting)) throw browserErrors.profileOffline(profile.name);
    };
    const starting = this.#startsById.get(profile.id) ?? bringUp().finally(() => this.#startsById.delete(profile.id));
    this.#startsById.set(profile.id, starting);
    await starting;
  }

  states(): ProfileState[] {
    const defaultId = this.#default()?.id;
    return this.#records.map(({ id, name, email, dedicated }) => {
      const profile = this.#profilesById.get(id);
      const [connected, outdated] = [profile?.link !== undefined, profile?.isOutdated === true];
      return { id, name, email, connected, outdated, isDefault: id === defaultId, dedicated: dedicated !== undefined };
    });
  }

  rename(profile: Profile, name: string): void {
    if (this.#isTaken(name, profile.id)) throw browserErrors.profileNameTaken(name);
    this.#save(
      this.#records.map((record) => (record.id === profile.id ? { ...record, name, isRenamed: true } : record)),
    );
    profile.name = name;
    profile.tell('setName', { name });
  }

  setDefault({ id }: Profile): void {
    this.#save(this.#records, id);
  }

  forget(profile: Profile): void {
    if (profile.link) throw browserErrors.profileInUse(profile.name);
    this.#profilesById.delete(profile.id);
    this.#save(this.#records.filter(({ id }) => id !== profile.id));
  }

  get #records(): ProfileRecord[] {
    return this.#file.value.profiles;
  }

  #default(): ProfileRecord | undefined {
    const { chosenDefault, profiles } = this.#file.value;
    return (
      profiles.find(({ id }) => id === chosenDefault) ?? profiles.find(({ dedicated }) => !dedicated) ?? profiles[0]
    );
  }

  #recordFor({ profileId: id, email, dedicated }: Hello): ProfileRecord {
    const known = this.#records.find((record) => record.id === id);
    if (known && (known.isRenamed || known.email === email || dedicated)) return { ...known, email };
    const base = dedicated ?? email ?? 'chrome';
    let name = base;
    for (let number = 2; this.#isTaken(name, id); number++) name = `${base}-${number}`;
    return { id, name, isRenamed: false, email, dedicated };
  }

  #isTaken(name: string, exceptId: ProfileId): boolean {
    return this.#records.some((record) => record.id !== exceptId && fold(record.name) === fold(name));
  }

  #add({ id, name }: ProfileRecord): Profile {
    const profile = new Profile(id, name);
    this.#profilesById.set(id, profile);
    profile.on('change', () => this.emit('change'));
    profile.on('fault', (error) => this.emit('fault', error));
    this.emit('added', profile);
    return profile;
  }

  #save(profiles: ProfileRecord[], chosenDefault = this.#file.value.chosenDefault): void {
    this.#file.save({ profiles, chosenDefault });
    this.emit('change');
  }
}
