import { type HostRule, levelOf } from '../protocol/rules.ts';

/**
 * What Chrome needs to know of a profile's rules: each pattern once, with the level that really holds for it, if that
 * is a block or an exception to one. Among these the more specific wins. Most profiles have none.
 */
export function blocksAndExceptions(rules: readonly HostRule[]): HostRule[] {
  const blocks = rules.filter(([, level]) => level === 'blocked');
  if (blocks.length === 0) return [];
  const patterns = new Set(rules.flatMap(([pattern]) => [pattern, pattern.replace(/^\*\./, '')]));
  return [...patterns].flatMap((pattern): HostRule[] => {
    const level = levelOf(rules, pattern);
    return level && levelOf(blocks, pattern) ? [[pattern, level]] : [];
  });
}
