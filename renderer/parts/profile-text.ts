import type { ProfileState } from '../../relay/protocol/state.ts';

export function describeProfile({ connected, outdated, isDefault, dedicated }: ProfileState): string {
  const state = connected ? (outdated ? 'Updates when idle' : 'Connected') : 'Offline';
  return [isDefault && 'Default', dedicated && 'Dedicated', state].filter(Boolean).join(' · ');
}
