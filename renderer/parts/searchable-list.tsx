import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from './button.tsx';
import { SearchField } from './fields.tsx';

const SEARCH_FROM = 8;
const ROWS_AT_ONCE = 100;

interface SearchableListProps<Item> {
  label: string;
  items: Item[];
  textOf(item: Item): string;
  children(item: Item): ComponentChildren;
}

/** A group of rows that stays quick and findable when an import brings thousands. */
export function SearchableList<Item>({ label, items, textOf, children }: SearchableListProps<Item>) {
  const [search, setSearch] = useState('');
  const [limit, setLimit] = useState(ROWS_AT_ONCE);
  const matches = items.filter((item) => textOf(item).toLowerCase().includes(search.toLowerCase()));
  return (
    <>
      {(items.length >= SEARCH_FROM || search) && <SearchField label={label} onSearch={setSearch} />}
      {matches.length > 0 ? (
        <ul class="group">{matches.slice(0, limit).map(children)}</ul>
      ) : (
        <p class="note">Nothing matches.</p>
      )}
      {matches.length > limit && (
        <Button onPress={() => setLimit(limit + ROWS_AT_ONCE)}>Show more ({matches.length - limit} left)</Button>
      )}
    </>
  );
}
