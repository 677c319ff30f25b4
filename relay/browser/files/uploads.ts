import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import type { Protocol } from 'devtools-protocol';
import { lookup } from 'mrmime';
import { browserErrors } from '../../protocol/errors/browser.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { CdpSession } from '../cdp-session.ts';
import { ChromeError, fileAccessIsOff } from '../link/chrome-error.ts';

const CHUNK_BYTES = 3 * 1024 * 1024;

export type FileInput = Omit<Protocol.DOM.SetFileInputFilesRequest, 'files'>;

/** Gives a file input these files or folders. The paths have passed the guard. */
export async function setFiles(session: CdpSession, input: FileInput, paths: string[]): Promise<void> {
  const listed = (await Promise.all(paths.map(list))).flat();
  try {
    await session.send('DOM.setFileInputFiles', { ...input, files: paths });
  } catch (error) {
    if (!fileAccessIsOff(error)) throw error;
    await copyIn(session, input, listed);
  }
}

interface LocalFile {
  path: string;
  size: number;
  facts: { name: string; type: string; lastModified: number; relativePath: string };
}

async function list(top: string): Promise<LocalFile[]> {
  const describe = async (path: string, relativePath: string): Promise<LocalFile> => {
    const { size, mtimeMs } = await stat(path);
    return {
      path,
      size,
      facts: { name: basename(path), type: lookup(path) ?? '', lastModified: mtimeMs, relativePath },
    };
  };
  const stats = await stat(top).catch(() => Promise.reject(browserErrors.noSuchFile(top)));
  if (stats.isFile()) return [await describe(top, '')];
  if (!stats.isDirectory()) throw browserErrors.noSuchFile(top);
  const entries = await readdir(top, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name));
  return Promise.all(paths.map((path) => describe(path, relative(dirname(top), path))));
}

/** With the extension's file access off, Chrome will not read the files, so their bytes go through the page. */
async function copyIn(session: CdpSession, { objectId, ...node }: FileInput, files: LocalFile[]): Promise<void> {
  if (files.reduce((sum, { size }) => sum + size, 0) > LIMITS.copiedUploadBytes) throw browserErrors.uploadTooLarge();
  const objectGroup = randomUUID();
  const call = async (
    on: string | undefined,
    code: (...args: never[]) => unknown,
    ...args: Protocol.Runtime.CallArgument[]
  ) => {
    const request = { objectId: on, functionDeclaration: String(code), arguments: args, objectGroup };
    const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', request);
    if (exceptionDetails) throw new ChromeError({ code: -32000, message: 'Node is not a file input element' });
    return result.objectId;
  };
  try {
    const input = objectId ?? (await session.send('DOM.resolveNode', { ...node, objectGroup })).object.objectId;
    const parts = await call(input, makeLists, { value: files.length });
    for (const [index, { path }] of files.entries()) {
      for await (const value of createReadStream(path, { highWaterMark: CHUNK_BYTES, encoding: 'base64' })) {
        await call(parts, addPart, { value: index }, { value });
      }
    }
    await call(input, choose, { objectId: parts }, { value: files.map(({ facts }) => facts) });
  } finally {
    void session.post('Runtime.releaseObjectGroup', { objectGroup });
  }
}

// These three run in the page.

function makeLists(count: number): Blob[][] {
  return Array.from({ length: count }, () => []);
}

function addPart(this: Blob[][], index: number, base64: string): void {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  this[index]?.push(new Blob([bytes]));
}

function choose(this: HTMLInputElement, parts: Blob[][], files: LocalFile['facts'][]): void {
  if (this.type !== 'file') throw new TypeError();
  const chosen = new DataTransfer();
  for (const [index, { name, relativePath, ...options }] of files.entries()) {
    const file = new File(parts[index] ?? [], name, options);
    chosen.items.add(Object.defineProperty(file, 'webkitRelativePath', { value: relativePath }));
  }
  this.files = chosen.files;
  this.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  this.dispatchEvent(new Event('change', { bubbles: true }));
}
