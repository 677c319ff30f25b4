import type { SelectHTMLAttributes } from 'preact';
import { useState } from 'preact/hooks';
import { agentName } from '../../../relay/protocol/app/wording.ts';
import type { SiteRule } from '../../../relay/protocol/control.ts';
import type { Level } from '../../../relay/protocol/rules.ts';
import { ask } from '../../bridge.ts';
import { Button } from '../../parts/button.tsx';
import { Field, Form, ProfileField, SavedField } from '../../parts/fields.tsx';
import { Empty, Row, Section } from '../../parts/layout.tsx';
import { SearchableList } from '../../parts/searchable-list.tsx';
import { Host, LookAlikeWarning, Untrusted } from '../../parts/text.tsx';
import { announce, attempt } from '../../parts/toasts.tsx';

const NAMES_BY_LEVEL: Record<Level, string> = { act: 'Read and act', read: 'Read only', blocked: 'Blocked' };

export function Rules({ rules, onChange }: { rules: SiteRule[]; onChange(): Promise<void> }) {
  async function add(field: (name: string) => string) {
    const profile = field('profile') || undefined;
    const rule = await ask('sites.set', { host: field('host'), level: field('level') as Level, profile });
    announce(`${NAMES_BY_LEVEL[rule.level]}: ${rule.host}`);
    await onChange();
  }
  return (
    <Section
      title="Rules"
      note="For a site without a rule, an agent has to ask you. A blocked site is never contacted."
    >
      <Form label="Add a rule" submit="Add" onSubmit={add}>
        <Field name="host" label="Site" example="app.example.com or *.example.com" />
        <ProfileField />
        <LevelSelect name="level" aria-label="Access" />
      </Form>
      {rules.length === 0 ? (
        <Empty icon="globe" title="No rules" note="Sites that you allow or block are listed here." />
      ) : (
        <SearchableList
          label="Search the rules"
          items={rules.toSorted((a, b) => a.host.localeCompare(b.host))}
          textOf={({ host, profile }) => `${host} ${profile ?? ''}`}
        >
          {(rule) => <Rule key={`${rule.host} ${rule.profile} ${rule.agent}`} rule={rule} onChange={onChange} />}
        </SearchableList>
      )}
    </Section>
  );
}

function Rule({ rule, onChange }: { rule: SiteRule; onChange(): Promise<void> }) {
  const { host, level, agent, account } = rule;
  const profile = rule.profile ?? undefined;
  const [editsAccount, setEditsAccount] = useState(false);
  const change = (changes: { level?: Level; account?: string | null }) =>
    ask('sites.set', { host, level, profile, account, ...changes }).finally(onChange);
  const scope = [profile ?? 'Every profile', agent && `one ${agentName(agent)} agent`].filter(Boolean).join(' · ');
  return (
    <Row
      title={<Host host={host} />}
      note={
        <>
          <Untrusted text={scope} />
          <LookAlikeWarning host={host} />
          {level === 'act' && (account || editsAccount) && (
            <div class="account">
              Google account
              <SavedField
                label={`Google account for ${host}`}
                value={account ?? ''}
                placeholder="The profile's own"
                onSave={(value) => change({ account: value || null })}
              />
            </div>
          )}
        </>
      }
    >
      <div class="controls" data-steady>
        {!agent && level === 'act' && !account && !editsAccount && (
          <Button
            tone="quiet"
            label={`Account for ${host}`}
            hint="Choose which Google account signs in to this site"
            onPress={() => setEditsAccount(true)}
          >
            Account…
          </Button>
        )}
        {agent ? (
          <span class="note">{NAMES_BY_LEVEL[level]}</span>
        ) : (
          <LevelSelect
            aria-label={`Access to ${host}`}
            data-level={level}
            value={level}
            onChange={({ currentTarget }) => attempt(() => change({ level: currentTarget.value as Level }))}
          />
        )}
        <Button
          tone="quiet"
          icon="close"
          label={`${level === 'blocked' ? 'Unblock' : 'Revoke'} ${host}`}
          onPress={() => ask('sites.forget', { host, profile, agent }).then(onChange)}
        />
      </div>
    </Row>
  );
}

function LevelSelect(props: Pick<SelectHTMLAttributes<HTMLSelectElement>, 'name' | 'value' | 'onChange'>) {
  return (
    <select {...props}>
      {Object.entries(NAMES_BY_LEVEL).map(([level, name]) => (
        <option key={level} value={level}>
          {name}
        </option>
      ))}
    </select>
  );
}
