import type { Channel } from '../channel.ts';
import { isShowable } from '../media-types.ts';
import { wrap } from './patch.ts';

/** Hands downloads that start in the page to the relay, before Chrome can open its own dialog for them. */
export class Downloads {
  /** Kept because the page's content policy may forbid fetching its own blobs. */
  readonly #blobsByUrl = new Map<string, Blob>();
  readonly #offeredById = new Map<number, Blob>();
  #lastId = 0;

  constructor(private readonly channel: Channel) {
    wrap(URL, 'createObjectURL', (_, [source], native) => {
      const url = native() as string;
      if (source instanceof Blob) this.#blobsByUrl.set(url, source);
      return url;
    });
    wrap(URL, 'revokeObjectURL', (_, [url], native) => {
      this.#blobsByUrl.delete(String(url));
      return native();
    });
  }

  /** Whether going to this address, which the page itself made, would save a file. */
  cannotBeShown(url: string): boolean {
    const type = url.startsWith('data:') ? /^data:([^;,]*)/.exec(url)?.[1] : this.#blobsByUrl.get(url)?.type;
    return type !== undefined && !isShowable(type);
  }

  start(url: string, name: string): void {
    const source = this.#blobsByUrl.get(url);
    if (source) this.#offeredById.set(++this.#lastId, source);
    const ownName = source instanceof File ? source.name : '';
    this.channel.tell({ kind: 'download', url, name: name || ownName, blob: source && this.#lastId });
  }

  readonly take = (id: number): Blob | undefined => {
    const blob = this.#offeredById.get(id);
    this.#offeredById.delete(id);
    return blob;
  };
}
