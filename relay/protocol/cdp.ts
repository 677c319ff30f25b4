import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

export type CdpMethod = keyof ProtocolMapping.Commands;
export type CdpArgs<M extends CdpMethod> = ProtocolMapping.Commands[M]['paramsType'];
export type CdpParams<M extends CdpMethod> = NonNullable<CdpArgs<M>[0]>;
export type CdpResult<M extends CdpMethod> = ProtocolMapping.Commands[M]['returnType'];

export type CdpEventName = keyof ProtocolMapping.Events;
export type CdpEventParams<E extends CdpEventName> = ProtocolMapping.Events[E][0];

/** JSON that passes through the relay as text, so that large payloads are never parsed. */
export type RawJson = string;

export function domainOf(method: string): string {
  return method.slice(0, method.indexOf('.'));
}

const ABOUT_DOCUMENTS =
  /^(DOM|DOMSnapshot|Accessibility|CSS|WebMCP)\.(?!enable|disable)|^Page\.(captureSnapshot|printToPDF|getResourceContent|searchInResource)$/;

/** Whether a command can get at any document in its session's process. One that names an object stays in that one's. */
export function reachesFrames(method: string, params: { objectId?: unknown; pierce?: unknown }): boolean {
  return ABOUT_DOCUMENTS.test(method) && (params.objectId === undefined || params.pierce === true);
}
