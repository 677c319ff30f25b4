import type { Channel } from '../channel.ts';

type AnyFunction = (...args: never[]) => unknown;

/** Gets the receiver, the arguments, and a function that makes the native call. */
export type Replacement<Self> = (self: Self, args: unknown[], native: () => unknown) => unknown;

const { apply } = Reflect;

/** Replaces a method, if this browser has it. A proxy keeps its name, length and native look. */
export function wrap<Self extends object>(owner: Self | undefined, name: string, replacement: Replacement<Self>): void {
  const methods = owner as Record<string, AnyFunction | undefined> | undefined;
  const method = methods?.[name];
  if (methods && method) methods[name] = proxy(method, replacement);
}

export function wrapSetter<Self extends object>(owner: Self, name: string, replacement: Replacement<Self>): void {
  const { set } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  if (set) Object.defineProperty(owner, name, { set: proxy(set, replacement) });
}

function proxy<Self, F extends AnyFunction>(method: F, replacement: Replacement<Self>): F {
  return new Proxy(method, { apply: (target, self, args) => replacement(self, args, () => apply(target, self, args)) });
}

/** Like `wrap`, but the native method is back while the tab is sealed. */
export function divert<Self extends object>(
  channel: Channel,
  owner: Self | undefined,
  name: string,
  replacement: Replacement<Self>,
): void {
  wrap(owner, name, (self, args, native) => (channel.sealed ? native() : replacement(self, args, native)));
}

/** The prototype of an interface that this browser or this page may lack. */
export function prototypeOf(name: string): object | undefined {
  return (globalThis as unknown as Record<string, { prototype: object } | undefined>)[name]?.prototype;
}
