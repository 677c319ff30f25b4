import type { z } from 'zod';
import type { Visitor } from '../../guard/callers/visitor.ts';
import type { ControlMethod, ControlResult, controlMethods } from '../../protocol/control.ts';
import type { Services } from '../services.ts';
import type { ControlConnection } from './connection.ts';

export interface CallContext extends Services {
  visitor: Visitor;
  connection: ControlConnection;
  /** Aborts when the client cancels the call or goes away. */
  signal: AbortSignal;
}

export type Handler<M extends ControlMethod> = (
  params: z.output<(typeof controlMethods)[M]['params']>,
  context: CallContext,
) => ControlResult<M> | Promise<ControlResult<M>>;

/** A handler runs only once its params are valid and its audience is checked. */
export type Handlers<Methods extends ControlMethod = ControlMethod> = { [M in Methods]: Handler<M> };
