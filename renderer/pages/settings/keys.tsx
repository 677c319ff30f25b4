import { useState } from 'preact/hooks';
import type { Credentials } from '../../../relay/protocol/control.ts';
import { ask } from '../../bridge.ts';
import { formatDay } from '../../format.ts';
import { useQuery } from '../../hooks.ts';
import { Button, ConfirmButton } from '../../parts/button.tsx';
import { Copyable } from '../../parts/copyable.tsx';
import { Field, Form, ProfileField } from '../../parts/fields.tsx';
import { Loaded, Row, Section } from '../../parts/layout.tsx';
import { Untrusted } from '../../parts/text.tsx';

export function Keys() {
  const query = useQuery(() => ask('keys.list', {}));
  const [newKey, setNewKey] = useState<Credentials>();
  async function add(field: (name: string) => string) {
    setNewKey(await ask('keys.add', { name: field('name'), profile: field('profile') || undefined }));
    await query.reload();
  }
  return (
    <Section title="Keys" note="For a script, a container or another machine.">
      <Loaded query={query}>
        {(keys) =>
          keys.length > 0 && (
            <ul class="group">
              {keys.map(({ name, profile, createdAt }) => (
                <Row
                  key={name}
                  title={<Untrusted text={name} />}
                  note={<Untrusted text={`${profile ?? 'Every profile'} · made ${formatDay(createdAt)}`} />}
                >
                  <ConfirmButton
                    label={`Revoke ${name}`}
                    onPress={() => ask('keys.revoke', { name }).then(query.reload)}
                  >
                    Revoke
                  </ConfirmButton>
                </Row>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Form label="New key" submit="Add" onSubmit={add}>
        <Field name="name" label="Name of a new key" />
        <ProfileField />
      </Form>
      {newKey && (
        <div class="group blank" role="status">
          <div class="controls">
            <p class="spacer">Copy the URL or the token now. They are shown only once.</p>
            <Button onPress={() => setNewKey(undefined)}>Done</Button>
          </div>
          <Copyable name="URL" value={newKey.url} />
          <Copyable name="token" value={newKey.token} />
        </div>
      )}
    </Section>
  );
}
