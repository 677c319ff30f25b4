import type { FunctionComponent } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Page } from '../../relay/protocol/app/bridge.ts';
import { statusOf } from '../../relay/protocol/app/status.ts';
import { useAppState, useRelay } from '../app-state.ts';
import { ask } from '../bridge.ts';
import { useListener } from '../hooks.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { RelayDown } from '../parts/relay-down.tsx';
import { Activity } from './activity/activity.tsx';
import { Health } from './health.tsx';
import { Logins } from './logins.tsx';
import { Settings } from './settings/settings.tsx';
import { Sites } from './sites/sites.tsx';
import { Welcome } from './welcome.tsx';

interface PageView {
  title: string;
  icon: IconName;
  View: FunctionComponent;
  needsRelay?: boolean;
}

const VIEWS_BY_PAGE: Record<Page, PageView> = {
  activity: { title: 'Activity', icon: 'activity', View: Activity, needsRelay: true },
  sites: { title: 'Sites', icon: 'globe', View: Sites, needsRelay: true },
  logins: { title: 'Logins', icon: 'key', View: Logins, needsRelay: true },
  settings: { title: 'Settings', icon: 'settings', View: Settings },
  health: { title: 'Health', icon: 'health', View: Health },
  welcome: { title: 'Set up', icon: 'tab', View: Welcome },
};

const pages = Object.entries(VIEWS_BY_PAGE) as [Page, PageView][];

export function MainWindow() {
  const { page, link, isMac } = useAppState();
  const { title, View, needsRelay } = VIEWS_BY_PAGE[page];

  useEffect(() => {
    document.title = `${title} – Chrome Relay`;
  }, [title]);

  useListener(window, 'keydown', ({ key, metaKey, ctrlKey }: KeyboardEvent) => {
    if (!(isMac ? metaKey : ctrlKey)) return;
    if (key === 'f') document.querySelector<HTMLElement>('[type=search]')?.focus();
    const [numbered] = pages[Number(key) - 1] ?? [];
    if (numbered) void ask('showPage', { page: numbered });
  });

  return (
    <div class="window" data-mac={isMac ? '' : undefined}>
      <Sidebar />
      <main key={page}>
        <h1>{title}</h1>
        {needsRelay && link.status !== 'up' ? <RelayDown link={link} /> : <View />}
      </main>
    </div>
  );
}

function Sidebar() {
  const { page: current, link } = useAppState();
  const missed = useRelay()?.missed.length ?? 0;
  const status = statusOf(link);
  return (
    <nav aria-label="Pages">
      {pages.map(([page, { title, icon }]) => (
        <button
          key={page}
          type="button"
          aria-current={page === current ? 'page' : undefined}
          onClick={() => ask('showPage', { page })}
        >
          <Icon name={icon} />
          {title}
          {page === 'sites' && missed > 0 && <span class="count">{missed}</span>}
        </button>
      ))}
      <button type="button" class="status" title="Open the popover" onClick={() => ask('showPopover', {})}>
        <span class="dot" data-state={status.kind} />
        {status.text}
      </button>
    </nav>
  );
}
