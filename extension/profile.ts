import type { Hello } from '../relay/protocol/link.ts';
import type { Pairing } from '../relay/protocol/pairing.ts';

interface UserAgentData {
  getHighEntropyValues(hints: string[]): Promise<{ uaFullVersion: string }>;
}

/** Read each time, because `setup` may have written a new one. */
export async function readPairing(): Promise<Pairing> {
  return (await fetch('pairing.json', { cache: 'no-store' })).json();
}

export async function describeProfile(): Promise<Pick<Hello, 'profileId' | 'email' | 'userAgent' | 'product'>> {
  const { userAgentData } = navigator as Navigator & { userAgentData: UserAgentData };
  const [{ profileId = crypto.randomUUID() }, { email }, { uaFullVersion }] = await Promise.all([
    chrome.storage.local.get<{ profileId?: string }>('profileId'),
    chrome.identity.getProfileUserInfo({ accountStatus: 'ANY' }),
    userAgentData.getHighEntropyValues(['uaFullVersion']),
  ]);
  await chrome.storage.local.set({ profileId });
  return { profileId, email: email || null, userAgent: navigator.userAgent, product: `Chrome/${uaFullVersion}` };
}
