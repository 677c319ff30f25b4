import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { agentName, folderName, oneLine } from '../../../relay/protocol/app/wording.ts';
import type { AuditEntry } from '../../../relay/protocol/audit-entry.ts';
import { useRelay } from '../../app-state.ts';
import { ask } from '../../bridge.ts';
import { formatDay } from '../../format.ts';
import { useQuery, useSettled } from '../../hooks.ts';
import { Button } from '../../parts/button.tsx';
import { SearchField } from '../../parts/fields.tsx';
import { Empty, Loaded } from '../../parts/layout.tsx';
import { EntryDetails } from './entry-details.tsx';
import { EntryList } from './entry-list.tsx';
import { type Filter, useEntries } from './use-entries.ts';

const DAY_MS = 86_400_000;
const REFRESH_INTERVAL_MS = 1000;

export function Activity() {
  const [agent, setAgent] = useState('');
  const [day, setDay] = useState('');
  const [typed, setTyped] = useState('');
  const text = useSettled(typed, 150);
  const filter: Filter = { agent: agent || undefined, text: text || undefined, ...(day && boundsOf(Number(day))) };
  const filterKey = JSON.stringify(filter);

  const [lastInView, setLastInView] = useState<number>();
  const [selected, setSelected] = useState<AuditEntry>();
  const query = useEntries(filter, lastInView);
  const days = useQuery(() => ask('audit.days', {}));
  const namesByAgentId = useAgentNames(query.data?.entries);

  const refilter = (setPart: (value: string) => void, value: string) => {
    setPart(value);
    setSelected(undefined);
    setLastInView(undefined);
  };
  useLiveRefresh(query.reload, lastInView === undefined && !selected);

  return (
    <>
      <div class="toolbar">
        <SearchField label="Search the activity" onSearch={(words) => refilter(setTyped, words)} />
        <select aria-label="Agent" onChange={({ currentTarget }) => refilter(setAgent, currentTarget.value)}>
          <option value="">All agents</option>
          {[...namesByAgentId].map(([id, name]) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <select aria-label="Day" onChange={({ currentTarget }) => refilter(setDay, currentTarget.value)}>
          <option value="">All days</option>
          {localMidnights(days.data ?? []).map((midnight) => (
            <option key={midnight} value={midnight}>
              {formatDay(midnight)}
            </option>
          ))}
        </select>
        <span class="spacer" />
        {query.data && (
          <span class="note" role="status">
            {query.data.entries.length.toLocaleString('en')}
            {query.data.cursor && '+'} {query.data.entries.length === 1 ? 'entry' : 'entries'}
          </span>
        )}
      </div>
      <Loaded query={query}>
        {({ entries }) =>
          entries.length > 0 ? (
            <EntryList key={filterKey} {...{ entries, selected }} onSelect={setSelected} onReach={setLastInView} />
          ) : filterKey === '{}' ? (
            <Empty icon="activity" title="Nothing has happened yet" note="Every action of an agent is listed here." />
          ) : (
            <Empty icon="search" title="No entry matches" note="Try other words, another agent or another day." />
          )
        }
      </Loaded>
      {selected && (
        <section class="entry-details" aria-label="Selected entry">
          <EntryDetails entry={selected} />
          <Button tone="quiet" icon="close" label="Close the details" onPress={() => setSelected(undefined)} />
        </section>
      )}
    </>
  );
}

/** Follows the agents' work, but only while no row that the person is reading would move. */
function useLiveRefresh(reload: () => unknown, allowed: boolean): void {
  const lastActions = useRelay()
    ?.agents.map(({ lastAction }) => lastAction?.time)
    .join();
  const latest = useRef({ reload, lastActions });
  latest.current = { reload, lastActions };
  const loadedFor = useRef(lastActions);
  useEffect(() => {
    if (!allowed) return;
    const timer = setInterval(() => {
      if (loadedFor.current !== latest.current.lastActions) latest.current.reload();
      loadedFor.current = latest.current.lastActions;
    }, REFRESH_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [allowed]);
}

/** Every agent seen so far stays on offer, also while a filter hides its entries. */
function useAgentNames(entries: AuditEntry[] = []): Map<string, string> {
  const namesById = useRef(new Map<string, string>()).current;
  return useMemo(() => {
    for (const { agent } of entries) {
      if (namesById.has(agent.id)) continue;
      const session = agent.app !== 'key' && agent.session?.slice(0, 8);
      const parts = [agentName(agent.id), agent.folder && folderName(agent.folder), session];
      namesById.set(agent.id, oneLine(parts.filter(Boolean).join(' · ')));
    }
    return namesById;
  }, [entries, namesById]);
}

/** The log's days are UTC days, each of which touches up to two of the person's. */
function localMidnights(utcDays: string[]): number[] {
  const moments = utcDays.flatMap((day) => [Math.min(Date.parse(day) + DAY_MS - 1, Date.now()), Date.parse(day)]);
  return [...new Set(moments.map((moment) => new Date(moment).setHours(0, 0, 0, 0)))];
}

function boundsOf(midnight: number): Filter {
  const lastMoment = new Date(midnight).setHours(23, 59, 59, 999);
  return { since: new Date(midnight).toISOString(), until: new Date(lastMoment).toISOString() };
}
