import { type Attachment, asChromeWould, type CdpSession, type Context, type Frame } from '../agents/tab.ts';
import type { RawJson } from '../protocol/cdp.ts';
import { browserErrors } from '../protocol/errors/browser.ts';

/*
 * One debugger session reaches every frame in its process and every world of each: other hosts' frames, the relay's own
 * world, and those of the person's extensions. So whatever a command names is checked to be the agent's.
 */

const OBJECT_PARAMS = ['objectId', 'promiseObjectId', 'prototypeObjectId', 'errorObjectId'];
const CONTEXT_PARAMS = ['contextId', 'executionContextId'];
const OBJECT_ID = /^(-?\d+\.(\d+)\.\d+)(?:@(\d+))?$/;
const OBJECT_ID_IN_JSON = /("objectId":"-?\d+\.\d+\.\d+)"/g;

export type Params = Record<string, unknown>;
type NodeName = { nodeId: number } | { backendNodeId: number };

export interface Scope {
  /** The frame that the command is aimed at, where it names one. */
  frame?: Frame;
  context?: Context;
}

export function namesContext(params: Params): boolean {
  return [...CONTEXT_PARAMS, 'uniqueContextId'].some((name) => params[name] !== undefined);
}

/** Checks what the parameters name. Object ids in them are turned into Chrome's own. */
export function resolveScope(attachment: Attachment, params: Params): Scope {
  const { session } = attachment;
  const scope: Scope = {};
  const enter = (context: Context | undefined) => {
    if (!context?.isAgents) throw asChromeWould.noContext();
    scope.context ??= context;
    scope.frame ??= context.frame;
  };
  const enterObject = (holder: Params, name: string) => {
    const [, id, contextId, generation = attachment.generation] = OBJECT_ID.exec(String(holder[name])) ?? [];
    const isCurrent = id !== undefined && Number(generation) === session.tab.debuggee.generation;
    enter(isCurrent ? session.contextsById.get(Number(contextId)) : undefined);
    holder[name] = id;
  };

  for (const name of CONTEXT_PARAMS)
    if (params[name] !== undefined) enter(session.contextsById.get(params[name] as number));
  if (params.uniqueContextId !== undefined) {
    enter([...session.contextsById.values()].find(({ uniqueId }) => uniqueId === params.uniqueContextId));
  }
  for (const name of OBJECT_PARAMS) if (params[name] !== undefined) enterObject(params, name);
  for (const argument of Array.isArray(params.arguments) ? params.arguments : []) {
    if (argument?.objectId !== undefined) enterObject(argument, 'objectId');
  }
  if (params.frameId !== undefined) {
    scope.frame = session.tab.frames.find(params.frameId as string);
    if (!scope.frame?.visible) throw asChromeWould.noFrame();
  }
  return scope;
}

/** Each debugger session numbers its objects from 1, so after a forced detach an old id could name a new object. */
export function markObjects(attachment: Attachment, json: RawJson): RawJson {
  const { generation } = attachment.session.tab.debuggee;
  return generation === attachment.generation ? json : json.replace(OBJECT_ID_IN_JSON, `$1@${generation}"`);
}

/** Whether the session's process also holds frames that the agent may not use in this way. */
export function hasForeignFrames(session: CdpSession, access: 'read' | 'act'): boolean {
  for (const frame of session.frame?.tree() ?? []) {
    if (frame.isIn(session) && frame !== session.frame && !(access === 'read' ? frame.visible : frame.open))
      return true;
  }
  return false;
}

export function nodesNamedIn({ nodeId, targetNodeId, backendNodeId, backendNodeIds }: Params): NodeName[] {
  return [
    ...[nodeId, targetNodeId].filter((id) => id !== undefined).map((id) => ({ nodeId: id as number })),
    ...[backendNodeId, backendNodeIds]
      .flat()
      .filter((id) => id !== undefined)
      .map((id) => ({ backendNodeId: id as number })),
  ];
}

/** A node's id does not tell its frame, but the context that it resolves in does. */
export async function checkNodes(session: CdpSession, nodes: NodeName[], access: 'read' | 'act'): Promise<void> {
  for (const node of nodes) {
    const { objectId = '' } = (await session.own('DOM.resolveNode', node)).object;
    void session.post('Runtime.releaseObject', { objectId });
    const frame = session.contextsById.get(Number(OBJECT_ID.exec(objectId)?.[2]))?.frame;
    if (!(access === 'read' ? frame?.visible : frame?.open)) throw browserErrors.frameHidden();
  }
}
