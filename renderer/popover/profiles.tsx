import type { IntentParams } from '../../relay/protocol/app/intents.ts';
import type { ProfileState } from '../../relay/protocol/state.ts';
import { ask } from '../bridge.ts';
import { Button, CopyButton } from '../parts/button.tsx';
import { Empty, Section } from '../parts/layout.tsx';
import { describeProfile } from '../parts/profile-text.ts';
import { Untrusted } from '../parts/text.tsx';

const COPIES: { form: IntentParams<'copyConnection'>['form']; text: string; hint: string }[] = [
  { form: 'agent-url', text: 'Agent URL', hint: 'The DevTools URL for an allowed agent' },
  { form: 'my-url', text: 'My URL', hint: 'The DevTools URL for your own terminal. It needs no grants' },
  { form: 'agent-browser', text: 'agent-browser line', hint: 'A ready command to paste to an agent' },
];

export function Profiles({ profiles }: { profiles: ProfileState[] }) {
  const connect = (
    <Button tone="primary" onPress={() => ask('showPage', { page: 'welcome' })}>
      Connect your Chrome…
    </Button>
  );
  if (profiles.length === 0) {
    return (
      <Empty icon="tab" title="No Chrome profile is connected" note="Load the extension once in each profile.">
        {connect}
      </Empty>
    );
  }
  return (
    <Section title="Profiles">
      <ul class="group">
        {profiles.map((profile) => (
          <li key={profile.id} class="profile">
            <div class="profile-head">
              <span class="dot" data-state={profile.connected ? 'ok' : 'offline'} />
              <Untrusted text={profile.name} cut="end" />
              <span class="note">{describeProfile(profile)}</span>
            </div>
            <div class="copies">
              {COPIES.map(({ form, text, hint }) => (
                <CopyButton
                  key={form}
                  tone="quiet"
                  label={`Copy ${text} for ${profile.name}`}
                  hint={hint}
                  copies={() => ask('copyConnection', { profile: profile.id, form })}
                >
                  {text}
                </CopyButton>
              ))}
            </div>
          </li>
        ))}
      </ul>
      {profiles.every(({ dedicated }) => dedicated) && connect}
    </Section>
  );
}
