import { useRef, useState } from 'preact/hooks';
import type { ActionResult } from '../../relay/protocol/app/bridge.ts';
import { counted } from '../../relay/protocol/app/wording.ts';
import type { ControlResult, LoginInfo } from '../../relay/protocol/control.ts';
import { ask } from '../bridge.ts';
import { useListener, usePassing, useQuery } from '../hooks.ts';
import { Button, ConfirmButton } from '../parts/button.tsx';
import { Copyable } from '../parts/copyable.tsx';
import { Field, Form } from '../parts/fields.tsx';
import { Empty, Loaded, Row, Section } from '../parts/layout.tsx';
import { SearchableList } from '../parts/searchable-list.tsx';
import { useSteadyTargets } from '../parts/steady.ts';
import { Host, LookAlikeWarning, Untrusted } from '../parts/text.tsx';
import { announce } from '../parts/toasts.tsx';

const REVEAL_MS = 30_000;
const MAX_SKIPPED_SHOWN = 20;

export function Logins() {
  const query = useQuery(() => ask('logins.list', {}));
  const [imported, setImported] = useState<ActionResult<'importLogins'>>(null);
  const scroller = useRef<HTMLDivElement>(null);
  useSteadyTargets(scroller);

  async function add(field: (name: string) => string) {
    const login = { url: field('url'), username: field('username'), password: field('password') };
    await ask('logins.add', { ...login, totp: field('totp') || undefined });
    announce('Saved');
    await query.reload();
  }
  async function importFile() {
    setImported(await ask('importLogins', {}));
    await query.reload();
  }
  async function exportFile() {
    const saved = await ask('exportLogins', {});
    if (saved) announce(`Saved to ${saved.path}`);
  }

  return (
    <div class="page" ref={scroller}>
      <Loaded query={query}>
        {(logins) => (
          <>
            <Section
              title="Add a login"
              note="The relay signs in with it, on that site only. Agents never see the password."
            >
              <Form label="Add a login" submit="Add" onSubmit={add}>
                <Field name="url" label="Site" example="app.example.com" />
                <Field name="username" label="User name" optional />
                <Field name="password" label="Password" secret />
                <Field name="totp" label="TOTP secret (optional)" example="TOTP (optional)" secret optional />
              </Form>
              <div class="controls">
                <Button onPress={importFile}>Import CSV…</Button>
                {logins.length > 0 && <Button onPress={exportFile}>Export…</Button>}
                <span class="note">Reads what Chrome, 1Password and Bitwarden export.</span>
              </div>
              {imported && <ImportReport {...imported} />}
            </Section>
            {logins.length === 0 ? (
              <Empty icon="key" title="No saved logins" note="Without one, a sign-in is handed over to you." />
            ) : (
              <Section title={counted(logins.length, 'login')}>
                <SearchableList label="Search the logins" items={logins} textOf={(it) => `${it.origin} ${it.username}`}>
                  {(login) => <Login key={login.id} login={login} onRemoved={query.reload} />}
                </SearchableList>
              </Section>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}

function ImportReport({ added, updated, skipped }: ControlResult<'logins.import'>) {
  return (
    <div class="group blank" role="status">
      <p>
        {added} added, {updated} updated, {skipped.length} skipped. The file holds your passwords unencrypted: delete it
        when you are done.
      </p>
      {skipped.slice(0, MAX_SKIPPED_SHOWN).map(({ row, reason }) => (
        <p key={row} class="note">
          Row {row}: <Untrusted text={reason} />
        </p>
      ))}
      {skipped.length > MAX_SKIPPED_SHOWN && <p class="note">And {skipped.length - MAX_SKIPPED_SHOWN} more.</p>}
    </div>
  );
}

function Login({ login: { id, origin, username, hasTotp }, onRemoved }: { login: LoginInfo; onRemoved(): unknown }) {
  const [secrets, setSecrets] = usePassing<ControlResult<'logins.reveal'>>(REVEAL_MS);
  useListener(window, 'blur', () => secrets && setSecrets());
  const site = origin.replace(/^https:\/\//, '');
  const name = `${username} at ${site}`;
  const toggle = async () => setSecrets(secrets ? undefined : ((await ask('revealLogin', { id })) ?? undefined));
  return (
    <Row
      title={<Host host={site} />}
      note={
        <>
          <Untrusted text={`${username || 'No user name'}${hasTotp ? ' · with one-time codes' : ''}`} />
          <LookAlikeWarning host={new URL(origin).hostname} />
          {secrets && <Copyable name="password" value={secrets.password} />}
          {secrets?.totp && <Copyable name="TOTP secret" value={secrets.totp} />}
        </>
      }
    >
      <div class="controls" data-steady>
        <Button label={`${secrets ? 'Hide' : 'Reveal'} ${name}`} onPress={toggle}>
          {secrets ? 'Hide' : 'Reveal'}
        </Button>
        <ConfirmButton label={`Remove ${name}`} onPress={() => ask('logins.remove', { id }).then(onRemoved)}>
          Remove
        </ConfirmButton>
      </div>
    </Row>
  );
}
