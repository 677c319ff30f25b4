import { Fragment } from 'preact';
import { counted } from '../../../relay/protocol/app/wording.ts';
import type { AuditEntry } from '../../../relay/protocol/audit-entry.ts';
import { formatDuration } from '../../format.ts';
import { Untrusted } from '../../parts/text.tsx';

export function EntryDetails({ entry }: { entry: AuditEntry }) {
  const size = entry.resultBytes === undefined ? '' : `, ${counted(entry.resultBytes, 'byte')}`;
  const valuesByName = {
    Action: `${entry.action}, by ${entry.via}`,
    Outcome: `${entry.decision}, ${entry.outcome}, ${formatDuration(entry.durationMs)}${size}`,
    Time: new Date(entry.time).toLocaleString(),
    Profile: entry.tab === undefined ? entry.profile : `${entry.profile}, tab ${entry.tab}`,
    Agent: entry.agent.folder ? `${entry.agent.id} in ${entry.agent.folder}` : entry.agent.id,
    URL: entry.url,
    Target: entry.target,
    Input: entry.inputLength === undefined ? undefined : `${counted(entry.inputLength, 'character')}, not stored`,
    Script: entry.script,
    Hash: entry.scriptHash,
  };
  return (
    <dl class="facts selectable" tabIndex={0}>
      {Object.entries(valuesByName).map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{name === 'Script' ? <pre>{value}</pre> : <Untrusted text={value} />}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
