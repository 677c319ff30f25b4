import { expect } from 'vitest';
import { startNodeRed } from '../support/node-red.ts';
import { worldWith } from '../support/world.ts';

let nodeRed: Awaited<ReturnType<typeof startNodeRed>>;
const test = worldWith({
  async prepare(stage) {
    nodeRed = stage.own(await startNodeRed());
    await nodeRed.signIn(stage.chrome);
  },
});

const labels = () => nodeRed.flows().map(({ label }) => label);

/** The person types all the while, and every key must arrive. */
async function whileTyping(editor, work) {
  let typed = '';
  let isDone = false;
  const typing = (async () => {
    while (!isDone) {
      await editor.type('the quick brown fox ');
      typed += 'the quick brown fox ';
    }
  })();
  await work().finally(() => {
    isDone = true;
    return typing;
  });
  await expect.poll(editor.text).toBe(typed);
}

test('agent-browser renames a flow in the signed-in Node-RED and deploys it', async ({ agent, undisturbed }) => {
  await whileTyping(undisturbed, async () => {
    await agent.agentBrowser('open', nodeRed.url);
    await agent.agentBrowser('wait', '#red-ui-workspace-tabs .red-ui-tab-label');
    await agent.agentBrowser('wait', '--fn', '!document.querySelector("#red-ui-loading-progress").checkVisibility()');
    await agent.agentBrowser('click', '#red-ui-header-button-sidemenu');
    await agent.agentBrowser('hover', '#menu-item-workspace');
    await agent.agentBrowser('click', '#menu-item-workspace-edit');
    await agent.agentBrowser(
      'wait',
      '--fn',
      'document.querySelector(".red-ui-tray")?.computedStyleMap().get("right").value === 0',
    );
    await agent.agentBrowser('fill', '#node-input-name', 'By agent-browser');
    const done = /button "Done" \[ref=(\w+)/.exec(await agent.agentBrowser('snapshot', '-i'))[1];
    await agent.agentBrowser('click', `@${done}`);
    await agent.agentBrowser('wait', '--fn', '!document.querySelector("#red-ui-header-shade").checkVisibility()');
    await agent.agentBrowser('click', '#red-ui-header-button-deploy');
    await expect.poll(labels).toContain('By agent-browser');
    expect(await agent.agentBrowser('screenshot', `${agent.cwd}/editor.png`)).toContain('editor.png');
    await agent.agentBrowser('close');
  });
});

test('Playwright drags a node into a flow and deploys it', async ({ agent, undisturbed }) => {
  await whileTyping(undisturbed, async () => {
    const context = await agent.playwright();
    const page = await context.newPage();
    await page.goto(nodeRed.url);
    await page.locator('.red-ui-palette-node[data-palette-type=comment]').hover();
    await page.mouse.down();
    await page.mouse.move(450, 300, { steps: 8 });
    await page.mouse.up();
    await page.locator('.red-ui-flow-node-group').dblclick();
    await page.locator('#node-input-name').fill('By Playwright');
    await page.getByRole('button', { name: 'Done' }).click();
    await page.locator('#red-ui-header-button-deploy').click();
    await expect
      .poll(nodeRed.flows)
      .toContainEqual(expect.objectContaining({ type: 'comment', name: 'By Playwright' }));

    const session = await context.newCDPSession(page);
    expect((await session.send('Page.getLayoutMetrics')).cssLayoutViewport.clientWidth).toBeGreaterThan(500);
    await session.detach();
    expect(await page.title()).toContain('Node-RED');
  });
});

test('Puppeteer adds a flow and deploys it', async ({ agent, undisturbed }) => {
  await whileTyping(undisturbed, async () => {
    const page = await (await agent.puppeteer()).newPage();
    const before = nodeRed.flows().filter(({ type }) => type === 'tab').length;
    await page.goto(nodeRed.url);
    await page.waitForSelector('#red-ui-workspace-tabs .red-ui-tab-label');
    await page.waitForSelector('#red-ui-loading-progress', { hidden: true });
    await page.locator('#red-ui-workspace .red-ui-tab-button .fa-plus').click();

    await page.locator('#red-ui-header-button-deploy:not(.disabled)').click();
    await expect.poll(() => nodeRed.flows().filter(({ type }) => type === 'tab')).toHaveLength(before + 1);
  });
});
