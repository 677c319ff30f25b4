/** A page whose frames come, go and change sites on request, and what Chrome itself says that it holds. */
import fc from 'fast-check';
import type { Chrome } from '../support/chrome.ts';
import type { Site } from '../support/site.ts';

/** Two share the top page's process. The last two are not granted, and `three.test` is not always. */
const HOSTS = ['app.test', 'two.test', 'three.test', 'mail.app.test', 'bank.test'];

export const pageStep = fc.record({
  do: fc.constantFrom('add', 'add', 'add', 'remove', 'move', 'move', 'push', 'reload'),
  /** Which frame: a child of the top page, a child of that, and so on. */
  path: fc.array(fc.nat(5), { maxLength: 2 }),
  host: fc.constantFrom(...HOSTS),
});

const PAGE = `<body><script>
  document.title = location.hostname;
  const perform = ({ path: [next, ...path], ...step }) => {
    const all = document.querySelectorAll('iframe');
    const child = all[next % all.length];
    if (child && path.length === 0 && step.do === 'remove') child.remove();
    else if (child) child.contentWindow.postMessage({ ...step, path }, '*');
    else if (step.do === 'add' && all.length < 3) document.body.append(Object.assign(document.createElement('iframe'), { src: step.url }));
    else if (step.do === 'move' && window !== top) location.replace(step.url);
    else if (step.do === 'push') history.replaceState(null, '', new URL(step.url).search);
    else if (step.do === 'reload') location.reload();
    else if (step.do === 'menu') dispatchEvent(new Event('show-menu'));
  };
  onmessage = ({ data }) => perform(data);
  if (window === top) new EventSource('/steps').onmessage = ({ data }) => perform(JSON.parse(data));
</script>`;

export class Churn {
  readonly url: string;
  #stream;
  #steps = 0;

  constructor(
    private readonly site: Site,
    private readonly chrome: Chrome,
  ) {
    this.url = site.route('/churn', () => PAGE);
    site.route('/steps', (_, response) => {
      this.#stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    });
  }

  perform({ host = 'app.test', path = [], ...step }) {
    const url = this.site.url(`/churn?${++this.#steps}`, host);
    this.#stream?.write(`data: ${JSON.stringify({ ...step, path, url })}\n\n`);
  }

  /** The addresses of the frames whose hosts, and those of all frames around them, are among these. */
  async addresses(hosts: string[]) {
    const frames = await this.chrome.inExtension(async () => {
      const tabs = await chrome.tabs.query({ url: '*://*/churn*' });
      return chrome.webNavigation.getAllFrames({ tabId: tabs.at(-1).id });
    });
    const isShown = (frame) =>
      !frame ||
      (hosts.includes(URL.parse(frame.url)?.hostname) &&
        isShown(frames.find(({ frameId }) => frameId === frame.parentFrameId)));
    return frames
      .filter(isShown)
      .map(({ url }) => url)
      .sort();
  }
}
