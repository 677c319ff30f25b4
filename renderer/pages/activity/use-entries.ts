import { useEffect, useState } from 'preact/hooks';
import type { AuditEntry } from '../../../relay/protocol/audit-entry.ts';
import type { ControlParams } from '../../../relay/protocol/control.ts';
import { ask } from '../../bridge.ts';
import { type Query, useQuery } from '../../hooks.ts';
import { attempt } from '../../parts/toasts.tsx';

export type Filter = Pick<ControlParams<'audit.query'>, 'agent' | 'text' | 'since' | 'until'>;

export interface Entries {
  entries: AuditEntry[];
  cursor: string | null;
  filter: Filter;
}

const FIRST_PAGE = 200;
const LATER_PAGE = 5000;
/** How far beyond the last row in view entries are fetched, so that the scroll bar soon tells the truth. */
const READ_AHEAD = 100_000;

/**
 * The newest entries come at once. Older ones follow when the person starts to scroll: `lastInView` is the index
 * of the last row they have reached, or nothing while they are at the top.
 */
export function useEntries(filter: Filter, lastInView: number | undefined): Query<Entries> {
  const loadNewest = async () => ({ ...(await ask('audit.query', { ...filter, limit: FIRST_PAGE })), filter });
  const query = useQuery(loadNewest, [JSON.stringify(filter)], { onFocus: false });
  const newest = query.data;
  const [extended, setExtended] = useState<{ from?: Entries; all: Entries }>();
  const data = extended && extended.from === newest ? extended.all : newest;
  const wantsMore = data && lastInView !== undefined && data.entries.length < lastInView + READ_AHEAD;

  useEffect(() => {
    if (!wantsMore || !data.cursor) return;
    let current = true;
    const params = { ...data.filter, limit: LATER_PAGE, cursor: data.cursor };
    void attempt(async () => {
      const { entries, cursor } = await ask('audit.query', params);
      if (current) setExtended({ from: newest, all: { ...data, entries: data.entries.concat(entries), cursor } });
    });
    return () => {
      current = false;
    };
  }, [wantsMore, data, newest]);

  return { ...query, data };
}
