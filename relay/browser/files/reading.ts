import { commandExpression } from '../../page/messages.ts';
import { browserErrors } from '../../protocol/errors/browser.ts';
import type { CdpSession } from '../cdp-session.ts';
import type { Frame } from '../frame.ts';

const CHUNK_BYTES = 2 * 1024 * 1024;

export async function* readDataUrl(url: string): AsyncIterable<Buffer> {
  yield Buffer.from(await (await fetch(url)).arrayBuffer());
}

export async function* readStream(session: CdpSession, handle: string): AsyncIterable<Buffer> {
  try {
    for (let isOver = false; !isOver; ) {
      const { data, base64Encoded, eof } = await session.own('IO.read', { handle, size: CHUNK_BYTES });
      isOver = eof;
      yield Buffer.from(data, base64Encoded ? 'base64' : 'utf8');
    }
  } finally {
    void session.post('IO.close', { handle });
  }
}

/** Without an id the blob was made elsewhere, such as in a worker, and the page has to fetch it. */
export async function* readBlob(frame: Frame, url: string, id: number | undefined): AsyncIterable<Buffer> {
  const { session } = frame;
  const expression = id
    ? commandExpression('blob', [id])
    : `fetch(${JSON.stringify(url)}).then((reply) => reply.blob())`;
  const { result, exceptionDetails } = await session.own('Runtime.evaluate', {
    expression,
    uniqueContextId: frame.context()?.uniqueId,
    awaitPromise: true,
  });
  const { objectId } = result;
  if (!objectId || exceptionDetails) throw browserErrors.downloadFailed('the page no longer has the file');
  try {
    // Chrome would pass a blob of a text type through a decoder, so it is read through one without a type.
    const bytes = await session.own('Runtime.callFunctionOn', {
      objectId,
      functionDeclaration: 'function () { return new Blob([this]); }',
      objectGroup: objectId,
    });
    const { uuid } = await session.own('IO.resolveBlob', { objectId: bytes.result.objectId ?? '' });
    yield* readStream(session, `blob:${uuid}`);
  } finally {
    void session.post('Runtime.releaseObject', { objectId });
    void session.post('Runtime.releaseObjectGroup', { objectGroup: objectId });
  }
}
