import { agentName, requestVerb } from '../../relay/protocol/app/wording.ts';
import type { RequestState } from '../../relay/protocol/state.ts';
import { Folder, Host, LookAlikeWarning, Untrusted } from './text.tsx';

export function Asker({ request }: { request: RequestState }) {
  return (
    <span class="wraps">
      <b>
        <Untrusted text={agentName(request.agent)} />
      </b>{' '}
      {requestVerb(request)}
    </span>
  );
}

/** For what, as which account, and from which project. What is to be granted is never shortened. */
export function RequestDetails({ request }: { request: RequestState }) {
  const { kind, host, path, question, secret, profile, cwd } = request;
  const hostIsSubject = kind === 'site' || kind === 'sign-in' || secret;
  return (
    <>
      {host && hostIsSubject && (
        <p class="subject">
          <Host host={host} />
        </p>
      )}
      {path && (
        <p class="subject path">
          <Folder path={path} whole />
        </p>
      )}
      {question && (
        <p class="question">
          <Untrusted text={question} />
        </p>
      )}
      {host && <LookAlikeWarning host={host} />}
      <dl class="facts">
        {host && !hostIsSubject && (
          <>
            <dt>on</dt>
            <dd>
              <Host host={host} />
            </dd>
          </>
        )}
        <dt>as</dt>
        <dd>
          <Untrusted text={profile} />
        </dd>
        {cwd && (
          <>
            <dt>from</dt>
            <dd>
              <Folder path={cwd} />
            </dd>
          </>
        )}
      </dl>
    </>
  );
}
