import { app, clipboard, shell as desktop } from 'electron';
import {
  addAgentApp,
  agentApps,
  agentBrowserLine,
  chromeProfiles,
  doctor,
  newSessionName,
  setup,
  start,
  stop,
} from '../relay/install/index.ts';
import type { Intent, IntentParams, IntentResult } from '../relay/protocol/app/intents.ts';
import { appErrors } from '../relay/protocol/errors/app.ts';
import { CAN_OPEN_AT_LOGIN } from './login-item.ts';
import { exportLogins, importLogins, revealLogin } from './logins.ts';
import { hasFullDiskAccess, offerMoveToApplications, openFullDiskAccess } from './macos.ts';
import type { Shell } from './shell.ts';

type Handlers = {
  [I in Intent]: (params: IntentParams<I>, shell: Shell) => IntentResult<I> | Promise<IntentResult<I>>;
};

export const intentHandlers: Handlers = {
  state: (_, shell) => shell.state,
  showPage({ page }, { popover, window }) {
    popover.hide();
    window.show(page);
  },
  showPopover: (_, { popover }) => popover.show(),
  hidePopover: (_, { popover }) => popover.hide(),
  fitPopover: ({ height }, { popover }) => popover.fit(height),
  thumbnail: (tab, { popover, relay }) => (popover.isOpen ? relay.call('tabs.thumbnail', tab) : null),
  copyText: ({ text }) => clipboard.writeText(text),
  async copyConnection({ profile, form }, { relay }) {
    const { url } = await relay.call('credentials', { profile, audience: form === 'my-url' ? 'me' : 'agent' });
    await clipboard.writeText(form === 'agent-browser' ? agentBrowserLine(url, newSessionName()) : url);
  },
  setPreferences: (changes, { preferences }) => preferences.set(changes),
  quit: () => app.quit(),

  async setUp({ agents }, { home, program, relay, preferences }) {
    await offerMoveToApplications();
    const report = await relay.whileReplacing(() => setup(home, program, { agents }));
    if (CAN_OPEN_AT_LOGIN) preferences.set({ openAtLogin: true });
    return report;
  },
  startRelay: async (_, { home, relay }) => void (await relay.whileReplacing(() => start(home))),
  stopRelay: async (_, { home }) => void (await stop(home)),
  async runChecks(_, { home, program }) {
    const checks = await doctor(home, program);
    return checks.map(({ repair, ...finding }) => ({ ...finding, repairable: repair !== undefined }));
  },
  async repair({ id }, { home, program, relay }) {
    const repair = (await doctor(home, program)).find((check) => check.id === id)?.repair;
    if (repair) await relay.whileReplacing(repair);
  },
  showLog: (_, { home }) => desktop.showItemInFolder(home.logFile),
  agentApps: (_, { home }) => agentApps(home),
  addAgentApp({ app: key }, { home }) {
    const { warnings } = addAgentApp(home, key);
    if (warnings.length > 0) throw appErrors.notRegistered(warnings);
  },
  async allowApp({ app: key, allowed }, { relay }) {
    const others = (await relay.call('settings.get', {})).allowedApps.filter((other) => other !== key);
    await relay.call('settings.set', { name: 'allowedApps', value: allowed ? [...others, key] : others });
  },
  chromeProfiles: () => chromeProfiles(),
  fullDiskAccess: hasFullDiskAccess,
  openFullDiskAccess,

  revealLogin: ({ id }, shell) => revealLogin(shell, id),
  importLogins: (_, shell) => importLogins(shell),
  exportLogins: (_, shell) => exportLogins(shell),
};
