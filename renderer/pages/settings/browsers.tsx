import { useRelay } from '../../app-state.ts';
import { ask } from '../../bridge.ts';
import { Button, ConfirmButton } from '../../parts/button.tsx';
import { Field, Form, SavedField } from '../../parts/fields.tsx';
import { Row, Section } from '../../parts/layout.tsx';
import { describeProfile } from '../../parts/profile-text.ts';
import { Untrusted } from '../../parts/text.tsx';

export function Profiles() {
  const { profiles = [] } = useRelay() ?? {};
  if (profiles.length === 0) return null;
  return (
    <Section title="Profiles" note="An agent that names no profile gets the default one.">
      <ul class="group">
        {profiles.map((state) => {
          const { id: profile, name, email, dedicated, isDefault, connected } = state;
          const rename = (newName: string) => ask('profiles.rename', { profile, name: newName });
          return (
            <Row
              key={profile}
              title={
                email || dedicated ? (
                  <Untrusted text={name} />
                ) : (
                  <SavedField label={`Name of ${name}`} value={name} onSave={rename} />
                )
              }
            >
              <span class="note">{describeProfile(state)}</span>
              {!isDefault && (
                <Button label={`Make default: ${name}`} onPress={() => ask('profiles.setDefault', { profile })}>
                  Make default
                </Button>
              )}
              {!connected && (
                <ConfirmButton label={`Forget ${name}`} onPress={() => ask('profiles.forget', { profile })}>
                  Forget
                </ConfirmButton>
              )}
            </Row>
          );
        })}
      </ul>
    </Section>
  );
}

export function Browsers() {
  const { browsers = [] } = useRelay() ?? {};
  const start = (name: string, headless: boolean) => ask('browsers.start', { name, headless });
  return (
    <Section title="Dedicated browsers" note="A separate Chrome with logins of its own, kept between runs.">
      {browsers.length > 0 && (
        <ul class="group">
          {browsers.map(({ name, headless, running }) => (
            <Row key={name} title={<Untrusted text={name} />}>
              <span class="note">
                {headless && 'Headless · '}
                {running ? 'Running' : 'Stopped'}
              </span>
              <Button
                label={`${running ? 'Stop' : 'Start'} ${name}`}
                onPress={() => (running ? ask('browsers.stop', { name }) : start(name, headless))}
              >
                {running ? 'Stop' : 'Start'}
              </Button>
            </Row>
          ))}
        </ul>
      )}
      <Form label="New browser" submit="Start" onSubmit={(field) => start(field('name'), field('headless') === 'on')}>
        <Field name="name" label="Name of a new browser" />
        <label class="controls">
          <input type="checkbox" name="headless" />
          Headless
        </label>
      </Form>
    </Section>
  );
}
