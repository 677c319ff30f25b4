/** The same few steps through different clients. Each takes a DevTools address, and gives a way to open loaded tabs. */
import { chromium } from 'playwright-core';
import { Cdp } from '../support/cdp.ts';

async function playwright(address: string) {
  const browser = await chromium.connectOverCDP(address);
  return {
    async open(url: string) {
      const page = await browser.contexts()[0].newPage();
      await page.goto(url);
      return {
        run: (expression) => page.evaluate(expression),
        evaluate: (expression) => page.evaluate(expression),
        goto: (address) => page.goto(address),
        screenshot: () => page.screenshot(),
        aim: async () => () => page.click('button'),
        close: () => page.close(),
      };
    },
    disconnect: () => browser.close(),
  };
}

const socket = (options) => async (address: string) => {
  const cdp = Object.assign(await Cdp.connect(address, options), { keepsEvents: false });
  return {
    async open(url: string) {
      const page = await cdp.open(url);
      return {
        run: (expression) => page.send('Runtime.evaluate', { expression }),
        evaluate: (expression) => page.evaluate(expression),
        goto: (address) => page.goto(address),
        screenshot: () => page.send('Page.captureScreenshot'),
        async aim() {
          const { x, y } = await page.evaluate('document.querySelector("button").getBoundingClientRect().toJSON()');
          return () => page.clickAt(x + 5, y + 5);
        },
        close: () => page.close(),
      };
    },
    disconnect: () => cdp.socket.terminate(),
  };
};

export const DRIVERS = {
  Playwright: playwright,
  'A socket that offers compression': socket({ perMessageDeflate: true }),
  'A socket without compression': socket({ perMessageDeflate: false }),
};
