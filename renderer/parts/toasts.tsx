import { RelayError } from '../../relay/protocol/errors/relay-error.ts';
import { useListener, usePassing } from '../hooks.ts';
import { Icon } from './icon.tsx';

interface Toast {
  text: string;
  isError?: boolean;
}

const toasts = new EventTarget();
const post = (detail: Toast) => toasts.dispatchEvent(new CustomEvent('toast', { detail }));

export function announce(text: string): void {
  post({ text });
}

/** Does what the person asked for, and tells them if it fails. */
export async function attempt(action: () => unknown): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    post({ text: RelayError.from(error).detail, isError: true });
    return false;
  }
}

/** Floats above the view, so that a message moves nothing. */
export function Toasts() {
  const [news, setNews] = usePassing<string>(2500);
  const [fault, setFault] = usePassing<string>(10_000);
  useListener(toasts, 'toast', ({ detail }: CustomEvent<Toast>) => {
    setNews(detail.isError ? undefined : detail.text);
    setFault(detail.isError ? detail.text : undefined);
  });
  useListener(window, 'pointerdown', () => setFault());
  return (
    <div class="toasts">
      <div role="status">{news && <p class="toast">{news}</p>}</div>
      <div role="alert">
        {fault && (
          <p class="toast fault">
            <Icon name="alert" />
            {fault}
          </p>
        )}
      </div>
    </div>
  );
}
