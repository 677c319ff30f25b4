import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { agentName, folderName } from '../../../relay/protocol/app/wording.ts';
import type { AuditEntry } from '../../../relay/protocol/audit-entry.ts';
import { hostOf } from '../../../relay/protocol/rules.ts';
import { formatTime } from '../../format.ts';
import { Host, Untrusted } from '../../parts/text.tsx';

const ROW_HEIGHT = 28;
const SPARE_ROWS = 10;

interface EntryListProps {
  entries: AuditEntry[];
  selected?: AuditEntry;
  onSelect(entry?: AuditEntry): void;
  /** Hears the index of the last row in view, or nothing while the list is at its top. */
  onReach(index?: number): void;
}

/** Only the rows in view exist, so the length of the log costs nothing. */
export function EntryList({ entries, selected, onSelect, onReach }: EntryListProps) {
  const list = useRef<HTMLDivElement>(null);
  const [topRow, setTopRow] = useState(0);
  const [height, setHeight] = useState(0);
  const rowsInView = Math.ceil(height / ROW_HEIGHT);
  const selectedIndex = useMemo(() => (selected ? entries.indexOf(selected) : -1), [entries, selected]);

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(list.current?.clientHeight ?? 0));
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);

  // The details take room from the list, so this also runs when the list's height changes.
  useLayoutEffect(() => {
    if (!list.current || selectedIndex < 0) return;
    const { scrollTop } = list.current;
    const top = selectedIndex * ROW_HEIGHT;
    list.current.scrollTop = Math.min(top, Math.max(scrollTop, top + ROW_HEIGHT - height));
  }, [selectedIndex, height]);

  function followScroll() {
    const row = Math.floor((list.current?.scrollTop ?? 0) / ROW_HEIGHT);
    setTopRow(row);
    onReach(row > 0 ? row + rowsInView : undefined);
  }

  function moveSelection(event: KeyboardEvent) {
    if (event.key === 'Escape') return onSelect();
    const stepsByKey: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsInView,
      PageUp: -rowsInView,
      End: entries.length,
      Home: -entries.length,
    };
    const step = stepsByKey[event.key];
    if (!step) return;
    event.preventDefault();
    const from = selected ? selectedIndex : topRow - 1;
    onSelect(entries[Math.max(0, Math.min(entries.length - 1, from + step))]);
  }

  const first = Math.max(0, topRow - SPARE_ROWS);
  const rows = entries
    .slice(first, topRow + rowsInView + SPARE_ROWS)
    .map((entry, offset) => ({ entry, index: first + offset }));
  return (
    <>
      <div class="entry entry-columns" aria-hidden="true">
        {['Time', 'Agent', 'Action', 'Site', 'Target', 'Outcome'].map((column) => (
          <span key={column}>{column}</span>
        ))}
      </div>
      <div
        ref={list}
        class="entries"
        role="listbox"
        aria-label="Activity, newest first"
        aria-activedescendant={rows.some(({ entry }) => entry === selected) ? `entry-${selectedIndex}` : undefined}
        tabIndex={0}
        onScroll={followScroll}
        onKeyDown={moveSelection}
      >
        <div style={{ height: `${entries.length * ROW_HEIGHT}px`, paddingTop: `${first * ROW_HEIGHT}px` }}>
          {rows.map(({ entry, index }) => (
            <div
              key={index}
              id={`entry-${index}`}
              class="entry"
              role="option"
              tabIndex={-1}
              aria-selected={entry === selected}
              aria-posinset={index + 1}
              aria-setsize={entries.length}
              style={{ height: `${ROW_HEIGHT}px` }}
              onFocus={() => list.current?.focus()}
              onPointerDown={() => onSelect(entry)}
            >
              <EntryCells entry={entry} />
            </div>
          ))}
        </div>
      </div>
    </>
  );
}

function EntryCells({ entry: { time, agent, action, url, target, script, outcome } }: { entry: AuditEntry }) {
  const host = url && hostOf(url);
  return (
    <>
      <span class="note">{formatTime(time)}</span>
      <Untrusted text={agentName(agent.id) + (agent.folder ? ` · ${folderName(agent.folder)}` : '')} cut="end" />
      <Untrusted text={action} cut="end" />
      {host ? <Host host={host} oneLine /> : <span />}
      <Untrusted text={(target ?? script ?? '').slice(0, 200)} cut="end" />
      <span class={outcome === 'ok' ? 'note' : 'failed cut-end'}>{outcome.toLowerCase().replaceAll('_', ' ')}</span>
    </>
  );
}
