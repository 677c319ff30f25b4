import { toUnicode } from 'punycode/punycode.js';
import { getDomain } from 'tldts';
import { oneLine } from '../../relay/protocol/app/wording.ts';
import { useAppState } from '../app-state.ts';
import { Icon } from './icon.tsx';

/** Text from an agent or a page. `cut` keeps it to one line, and names the side that may go. */
export function Untrusted({ text, cut }: { text: string; cut?: 'start' | 'end' }) {
  const line = oneLine(text);
  return (
    <span class={cut ? `cut-${cut}` : 'wraps'} title={cut && line}>
      <bdi dir={cut === 'start' ? 'ltr' : 'auto'}>{line}</bdi>
    </span>
  );
}

export function Folder({ path, whole }: { path: string; whole?: boolean }) {
  const { homeFolder } = useAppState();
  const short = `${path}/`.startsWith(`${homeFolder}/`) ? `~${path.slice(homeFolder.length)}` : path;
  return <Untrusted text={short} cut={whole ? undefined : 'start'} />;
}

/**
 * A host in ASCII and a fixed-width face, with the part that names its owner stressed. Where it must fit one line,
 * its start gives way.
 */
export function Host({ host, oneLine }: { host: string; oneLine?: boolean }) {
  const owner = getDomain(host.replace(/^\*\./, ''), { allowPrivateDomains: true, validateHostname: false }) ?? host;
  return (
    <span class={oneLine ? 'host cut-start' : 'host wraps'} title={oneLine ? host : undefined}>
      <bdi dir="ltr">
        {host.slice(0, -owner.length)}
        <b>{host.slice(-owner.length)}</b>
      </bdi>
    </span>
  );
}

export function LookAlikeWarning({ host }: { host: string }) {
  const [international] = /(?<=^|\.)xn--.*/.exec(host) ?? [];
  if (!international) return null;
  return (
    <p class="caution">
      <Icon name="alert" />
      <span>
        Uses letters outside a–z, and may imitate another site. It looks like “
        <Untrusted text={spelled(international)} />
        ”.
      </span>
    </p>
  );
}

function spelled(host: string): string {
  try {
    return toUnicode(host);
  } catch (error) {
    if (error instanceof RangeError) return host;
    throw error;
  }
}
