/** Keeps a map within `most` entries. They go many at a time, since each deletion of the first key scans past all before. */
export function dropOldest(map: Map<unknown, unknown>, most: number): void {
  if (map.size > most) for (const oldest of [...map.keys()].slice(0, most / 5)) map.delete(oldest);
}
