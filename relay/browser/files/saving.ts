import { createWriteStream } from 'node:fs';
import { link, mkdir, rm } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import contentDisposition from 'content-disposition';
import type { Protocol } from 'devtools-protocol';
import sanitize from 'sanitize-filename';
import { browserErrors } from '../../protocol/errors/browser.ts';
import { RelayError } from '../../protocol/errors/relay-error.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { headerOf } from '../headers.ts';
import type { Download } from './downloads.ts';

/** A name that stays in its folder, is no dotfile, and shows as what it is. */
export function safeName(name: string): string {
  const plain = name
    .replace(/\p{Cf}/gu, '')
    .replaceAll('/', '_')
    .replace(/^[\s.]+/, '');
  // Room is left for a number, and the ending survives the cut.
  const ending = extname(plain).slice(0, 16);
  const stem = [...plain.slice(0, plain.length - extname(plain).length)].slice(0, 45).join('');
  return sanitize(Buffer.byteLength(plain) > 200 ? stem + ending : plain, { replacement: '_' }) || 'download';
}

export function nameFor(url: string, headers: Protocol.Fetch.HeaderEntry[], linkName?: string): string {
  const inPath = url.startsWith('http') ? percentDecode(new URL(url).pathname.split('/').at(-1) ?? '') : '';
  return safeName(nameInHeader(headerOf(headers, 'content-disposition') ?? '') || linkName || inPath);
}

function nameInHeader(header: string): string | undefined {
  try {
    return contentDisposition.parse(header).parameters.filename;
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    // Servers often send names that the standard forbids, with spaces and no quotes or in plain UTF-8. Chrome takes them.
    return /filename\s*=\s*"?([^";]+)/i.exec(header)?.[1];
  }
}

/** Streams to a partial file, which gets its name only when complete, and never that of a file which is there. */
export async function saveAs(
  folder: string,
  download: Download,
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
): Promise<string> {
  if (download.totalBytes > LIMITS.downloadBytes) throw browserErrors.downloadTooLarge();
  const partial = join(folder, `${download.guid}.part`);
  async function* counted() {
    for await (const chunk of chunks) {
      download.receivedBytes += chunk.length;
      if (download.receivedBytes > LIMITS.downloadBytes) throw browserErrors.downloadTooLarge();
      download.emit('progress');
      yield chunk;
    }
    if (download.receivedBytes < download.totalBytes) throw browserErrors.downloadFailed('it was cut short');
  }
  try {
    await mkdir(folder, { recursive: true });
    await pipeline(counted, createWriteStream(partial, { flags: 'wx' }), { signal: download.signal });
    return await claimName(partial, folder, download.fileName ?? download.suggestedName);
  } catch (error) {
    if (download.signal.aborted) throw download.signal.reason;
    throw error instanceof RelayError ? error : browserErrors.downloadFailed((error as Error).message);
  } finally {
    await rm(partial, { force: true });
  }
}

async function claimName(partial: string, folder: string, name: string): Promise<string> {
  const ending = extname(name);
  for (let copy = 0; ; copy++) {
    const path = join(folder, copy ? `${name.slice(0, name.length - ending.length)} (${copy})${ending}` : name);
    try {
      await link(partial, path);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
}
