import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';

/** At twice the screen's resolution, as a Retina display would show it. */
async function photograph(view: Page, path: string) {
  const clip = await view.evaluate(() => ({ x: 0, y: 0, width: innerWidth, height: innerHeight, scale: 2 }));
  const session = await view.context().newCDPSession(view);
  writeFileSync(path, (await session.send('Page.captureScreenshot', { clip })).data, 'base64');
  await session.detach();
}

/**
 * Holds a screen to axe and to its own width, in both themes.
 * With `SCREENSHOTS` naming a folder, it also leaves a picture of each there.
 */
export async function inspect(view: Page, name: string) {
  if (!(await view.evaluate(() => 'axe' in window))) await view.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await view.emulateMedia({ colorScheme });
    if (process.env.SCREENSHOTS) await photograph(view, join(process.env.SCREENSHOTS, `${name}-${colorScheme}.png`));
    const faults = await view.evaluate(async () => {
      const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'] });
      const scrollers = [...document.querySelectorAll('main, .page, .entries')];
      return [
        ...violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
        ),
        ...scrollers.filter((box) => box.scrollWidth > box.clientWidth).map((box) => `too wide: ${box.className}`),
      ];
    });
    expect.soft(faults, `${name}, ${colorScheme}`).toEqual([]);
  }
}
