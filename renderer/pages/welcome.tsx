import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { SetupReport } from '../../relay/protocol/install.ts';
import { useAppState, useRelay } from '../app-state.ts';
import { ask } from '../bridge.ts';
import { Button } from '../parts/button.tsx';
import { Icon } from '../parts/icon.tsx';
import { Mark } from '../parts/layout.tsx';
import { Untrusted } from '../parts/text.tsx';
import { LoadExtension } from './load-extension.tsx';

export function Welcome() {
  const { link, isMac } = useAppState();
  const { profiles = [], agents = [] } = useRelay() ?? {};
  const isInstalled = link.status !== 'not-set-up';
  const isConnected = profiles.some(({ connected, dedicated }) => connected && !dedicated);
  return (
    <div class="page">
      <div class="intro">
        <img src="icons/app.png" alt="" />
        <div>
          <p class="intro-title">Your agents, in your Chrome</p>
          <p class="note">They work in background tabs, signed in as you, and only on the sites you allow.</p>
        </div>
      </div>
      <ol class="group">
        <Step number={1} title="Install the relay" isDone={isInstalled}>
          <Install isInstalled={isInstalled} />
        </Step>
        <Step number={2} title="Load the extension in each Chrome profile" isDone={isConnected}>
          {isInstalled && <LoadExtension />}
        </Step>
        <Step number={3} title="Ask an agent" isDone={agents.length > 0}>
          {isConnected && (
            <p class="note">
              In a new session, say “Use Chrome Relay to read example.com”. Its request appears under the icon in the{' '}
              {isMac ? 'menu bar' : 'tray'}. You can close this window.
            </p>
          )}
        </Step>
      </ol>
    </div>
  );
}

function Step(props: { number: number; title: string; isDone: boolean; children: ComponentChildren }) {
  return (
    <li class="step">
      <Mark state={props.isDone ? 'ok' : 'open'} label={`Step ${props.number}: ${props.isDone ? 'done' : 'to do'}`}>
        {props.number}
      </Mark>
      <div class="step-body">
        <h2>{props.title}</h2>
        {props.children}
      </div>
    </li>
  );
}

function Install({ isInstalled }: { isInstalled: boolean }) {
  const [agents, setAgents] = useState(true);
  const [report, setReport] = useState<SetupReport>();
  if (!isInstalled) {
    return (
      <>
        <p class="note">
          Adds a background service and the <code>chrome-relay</code> command, and opens this app at login.
        </p>
        <label class="controls">
          <input type="checkbox" checked={agents} onChange={() => setAgents(!agents)} />
          Give the coding agents on this computer the skill and MCP entry
        </label>
        <Button tone="primary" onPress={async () => setReport(await ask('setUp', { agents }))}>
          Install
        </Button>
      </>
    );
  }
  return (
    <>
      {report?.warnings.map((warning) => (
        <p key={warning} class="caution selectable">
          <Icon name="alert" />
          <Untrusted text={warning} />
        </p>
      ))}
      {report && (
        <details class="note selectable">
          <summary>What was changed</summary>
          {report.changes.map((change) => (
            <p key={change}>
              <Untrusted text={change} />
            </p>
          ))}
        </details>
      )}
    </>
  );
}
