import { useEffect, useRef, useState } from 'preact/hooks';
import type { Page } from '../../relay/protocol/app/bridge.ts';
import { statusOf } from '../../relay/protocol/app/status.ts';
import type { RelayState } from '../../relay/protocol/state.ts';
import { useAppState } from '../app-state.ts';
import { ask } from '../bridge.ts';
import { formatShortcut } from '../format.ts';
import { useListener, useNow } from '../hooks.ts';
import { Button } from '../parts/button.tsx';
import { RelayDown } from '../parts/relay-down.tsx';
import { useSteadyTargets } from '../parts/steady.ts';
import { Agents } from './agents.tsx';
import { Notices } from './notices.tsx';
import { Profiles } from './profiles.tsx';
import { Requests } from './requests.tsx';

export function Popover() {
  const { link, popoverOpen } = useAppState();
  const status = statusOf(link);
  const now = useNow(popoverOpen);
  const [pointerInside, setPointerInside] = useState(false);
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);

  useSteadyTargets(scroller, popoverOpen);
  useListener(document.documentElement, 'pointermove', () => setPointerInside(true));
  useListener(document.documentElement, 'pointerleave', () => setPointerInside(false));
  useListener(window, 'keydown', ({ key }: KeyboardEvent) => key === 'Escape' && ask('hidePopover', {}));

  useEffect(() => {
    if (popoverOpen) return;
    setPointerInside(false);
    scroller.current?.scrollTo(0, 0);
    // Enter, pressed at the next opening, must not repeat the last choice.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }, [popoverOpen]);

  useEffect(() => {
    const observer = new ResizeObserver(() => {
      if (!scroller.current || !content.current) return;
      const bars = window.innerHeight - scroller.current.offsetHeight;
      void ask('fitPopover', { height: bars + content.current.getBoundingClientRect().height });
    });
    if (content.current) observer.observe(content.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div class="popover">
      <header>
        <span class="dot" data-state={status.kind} />
        <h1 aria-live="polite">{status.text}</h1>
        {link.status === 'up' && <StopButtons relay={link.relay} />}
      </header>
      <main ref={scroller}>
        <div ref={content} class="popover-content">
          {link.status === 'up' ? (
            <>
              <Requests requests={link.relay.requests} now={now} keepPlaces={pointerInside} />
              <Notices relay={link.relay} now={now} />
              <Agents relay={link.relay} now={now} />
              <Profiles profiles={link.relay.profiles} />
            </>
          ) : (
            <RelayDown link={link} />
          )}
        </div>
      </main>
      <Footer />
    </div>
  );
}

function StopButtons({ relay: { paused } }: { relay: RelayState }) {
  const { preferences, shortcutTaken, isMac } = useAppState();
  const shortcut = shortcutTaken ? '' : formatShortcut(preferences.pauseShortcut, isMac);
  return (
    <div class="controls">
      <Button
        icon={paused ? 'play' : 'pause'}
        tone={paused ? 'primary' : undefined}
        hint={paused ? undefined : `Refuse every agent's next command  ${shortcut}`.trim()}
        onPress={() => ask(paused ? 'resume' : 'pause', {})}
      >
        {paused ? 'Resume all' : 'Pause all'}
      </Button>
      <Button
        icon="stop"
        hint="Close every agent's tabs, disconnect them and stay paused"
        onPress={() => ask('kill', {})}
      >
        Kill all
      </Button>
    </div>
  );
}

function Footer() {
  const show = (page: Page) => () => ask('showPage', { page });
  return (
    <footer>
      <Button tone="quiet" icon="activity" onPress={show('activity')}>
        Activity
      </Button>
      <Button tone="quiet" icon="globe" onPress={show('sites')}>
        Sites
      </Button>
      <Button tone="quiet" icon="key" onPress={show('logins')}>
        Logins
      </Button>
      <span class="spacer" />
      <Button tone="quiet" icon="health" label="Health" onPress={show('health')} />
      <Button tone="quiet" icon="settings" label="Settings" onPress={show('settings')} />
      <Button
        tone="quiet"
        icon="power"
        label="Quit the app (the relay keeps running)"
        onPress={() => ask('quit', {})}
      />
    </footer>
  );
}
