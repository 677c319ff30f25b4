import type { Access, HostRule } from '../protocol/rules.ts';
import type { Tab } from './tab.ts';

/** What a tab is told by whoever owns it. The browser layer decides nothing about agents by itself. */
export interface TabPolicy {
  isPaused(): boolean;
  /** The same array for as long as the rules are the same. */
  rules(): readonly HostRule[];
  /** Answers without asking anyone. */
  allows(url: string, access: Access): boolean;
  /** Throws if the agent is paused or the tab is sealed. */
  checkTab(tab: Tab): undefined;
  /** Resolves once the agent may look at this suspended tab, or throws the reason why not. */
  admit(tab: Tab): Promise<void>;
  /** Resolves once the agent may have the content of this address. */
  admitDownload(url: string, tab: Tab): Promise<void>;
  /** The real path of the folder that a download goes to. Without `wanted`, the agent's default. */
  downloadFolder(wanted?: string): Promise<string>;
  /** A new tab for the same agent, which stays hidden from it until `opening` is cleared. */
  openPopup(opener: Tab): Promise<Tab>;
}

const refuse = () => Promise.reject(new Error('A spare tab has no owner'));
const NO_RULES: readonly HostRule[] = [];

export const UNOWNED: TabPolicy = {
  isPaused: () => false,
  rules: () => NO_RULES,
  allows: (url) => url === 'about:blank',
  checkTab: () => undefined,
  admit: refuse,
  admitDownload: refuse,
  downloadFolder: refuse,
  openPopup: refuse,
};
