import { useEffect, useRef, useState } from 'preact/hooks';
import { ignore } from '../../relay/protocol/errors/relay-error.ts';
import { hostOf } from '../../relay/protocol/rules.ts';
import type { TabState } from '../../relay/protocol/state.ts';
import { useAppState } from '../app-state.ts';
import { ask } from '../bridge.ts';
import { Button } from '../parts/button.tsx';
import { Icon } from '../parts/icon.tsx';
import { Host, LookAlikeWarning, Untrusted } from '../parts/text.tsx';
import { announce } from '../parts/toasts.tsx';

const THUMBNAIL_INTERVAL_MS = 1000;

export function AgentTab({ tab, profile }: { tab: TabState; profile: string }) {
  const host = hostOf(tab.url);
  const target = { profile, tabId: tab.id };
  return (
    <>
      <div class="tab">
        <Thumbnail {...target} sealed={tab.sealed} />
        <div class="row-text">
          <Untrusted text={tab.title || 'Untitled'} cut="end" />
          <span class="note">{host ? <Host host={host} oneLine /> : 'No site'}</span>
        </div>
        <span data-steady>
          {tab.sealed ? (
            <Button tone="primary" onPress={() => ask('tabs.handBack', target)}>
              Hand back
            </Button>
          ) : (
            <Button
              hint="Take over: the agent is shut out of this tab until you hand it back"
              onPress={() => ask('tabs.show', target).then(() => ask('hidePopover', {}))}
            >
              Show tab
            </Button>
          )}
        </span>
      </div>
      {tab.hiddenHosts.length > 0 && <HiddenFrames hosts={tab.hiddenHosts} profile={profile} />}
    </>
  );
}

function HiddenFrames({ hosts, profile }: { hosts: string[]; profile: string }) {
  const grant = (host: string, level: 'read' | 'act') => async () => {
    await ask('sites.set', { host, level, profile });
    announce('Allowed. You can revoke it under Sites.');
  };
  return (
    <details class="hidden-frames">
      <summary>Frames of {hosts.length === 1 ? 'one site' : `${hosts.length} sites`} are hidden from the agent</summary>
      {hosts.map((host) => (
        <div key={host}>
          <div class="choices" data-steady>
            <span class="spacer">
              <Host host={host} />
            </span>
            <Button label={`Allow read only on ${host}`} onPress={grant(host, 'read')}>
              Read only
            </Button>
            <Button label={`Allow always on ${host}`} onPress={grant(host, 'act')}>
              Always
            </Button>
          </div>
          <LookAlikeWarning host={host} />
        </div>
      ))}
    </details>
  );
}

/** Taken only while it can be seen, and dropped when the popover closes. */
function Thumbnail({ profile, tabId, sealed }: { profile: string; tabId: number; sealed: boolean }) {
  const isLive = useAppState().popoverOpen && !sealed;
  const frame = useRef<HTMLSpanElement>(null);
  const [picture, setPicture] = useState<string | null>();
  useEffect(() => {
    if (!isLive) return;
    let timer: number | undefined;
    let ended = false;
    async function refresh() {
      const { top = 0, bottom = 0 } = frame.current?.getBoundingClientRect() ?? {};
      if (bottom > 0 && top < window.innerHeight) {
        const next = await ask('thumbnail', { profile, tabId }).catch(ignoreMissedCapture);
        if (next && !ended) setPicture(next);
      }
      if (!ended) timer = window.setTimeout(refresh, THUMBNAIL_INTERVAL_MS);
    }
    void refresh();
    return () => {
      ended = true;
      clearTimeout(timer);
      setPicture(null);
    };
  }, [isLive, profile, tabId]);
  return (
    <span class="thumbnail" ref={frame}>
      {picture ? <img src={picture} alt="The tab as it looks now" /> : <Icon name={sealed ? 'lock' : 'tab'} />}
    </span>
  );
}

/** A tab that is closing, loading or held by a dialog keeps its last picture. */
const ignoreMissedCapture = ignore(
  'TAB_GONE',
  'NOT_FOUND',
  'TIMEOUT',
  'INTERRUPTED',
  'CHROME_ERROR',
  'DIALOG_OPEN',
  'PAUSED',
  'SEALED',
  'PROFILE_OFFLINE',
  'RELAY_DOWN',
);
