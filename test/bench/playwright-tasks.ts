import assert from 'node:assert/strict';
import { TEXT } from '../tools/tasks.ts';

/**
 * The same five tasks for @playwright/mcp, under the same rule: name only what an earlier result showed, and end by
 * seeing that the work is done. Its actions return no page, so each look is a call: a snapshot of as little as will
 * do, or a search.
 */
export const WITH_TOOLS = {
  async 'rename a Node-RED flow'(use, { red, flow, newFlow }) {
    await openNodeRed(use, red);
    await use('browser_click', { target: `role=link[name="${flow}"]`, doubleClick: true });
    assert.match(await use('browser_find', { regex: 'textbox|Done' }), /Name/);
    await use('browser_type', { target: '#node-input-name', text: newFlow });
    await finishNodeRed(use);
  },
  async 'add and name a Node-RED node'(use, { red, node }) {
    await openNodeRed(use, red);
    await use('browser_drag', { startTarget: PALETTE_INJECT, endTarget: '#red-ui-workspace-chart' });
    await use('browser_click', { target: '.red-ui-flow-node-selected', doubleClick: true });
    assert.match(await use('browser_find', { regex: 'textbox|combobox|Done' }), /Name/);
    const fields = [
      { name: 'Name', type: 'textbox', target: '#node-input-name', value: node },
      { name: 'Repeat', type: 'combobox', target: '#inject-time-type-select', value: 'interval' },
    ];
    await use('browser_fill_form', { fields });
    await finishNodeRed(use);
  },
  async 'sign in through OpenID Connect'(use, { oidc }) {
    await open(use, oidc.url());
    await use('browser_click', { target: 'text=Use this tab' });
    assert.match(await use('browser_snapshot'), /Password/);
    const field = (name, value) => ({ name, type: 'textbox', target: `role=textbox[name="${name}"]`, value });
    await use('browser_fill_form', { fields: [field('User', oidc.user.name), field('Password', oidc.user.password)] });
    await use('browser_click', { target: 'text=Continue' });
    await use('browser_wait_for', { text: 'Signed in as' });
  },
  async 'rewrite a ProseMirror document in bold'(use, { site }) {
    await open(use, site.url('/prosemirror'));
    await use('browser_type', { target: '.ProseMirror', text: TEXT });
    await use('browser_press_key', { key: 'ControlOrMeta+a' });
    await use('browser_click', { target: '[title="Toggle strong style"]' });
    await save(use);
  },
  async 'rewrite a CodeMirror document'(use, { site }) {
    await open(use, site.url('/codemirror'));
    await use('browser_type', { target: '.cm-content', text: TEXT });
    await save(use);
  },
};

const PALETTE_INJECT = '[data-palette-type=inject]';

async function open(use, url: string) {
  await use('browser_navigate', { url });
  await use('browser_snapshot');
}

async function openNodeRed(use, red) {
  await use('browser_navigate', { url: red.url });
  await use('browser_wait_for', { text: 'http response' });
  await use('browser_snapshot');
}

async function finishNodeRed(use) {
  await use('browser_click', { target: '#node-dialog-ok' });
  await use('browser_click', { target: '#red-ui-header-button-deploy' });
  await use('browser_wait_for', { text: 'Successfully deployed' });
}

async function save(use) {
  await use('browser_click', { target: 'text="Save"' });
  await use('browser_wait_for', { text: 'Saved' });
}

/** The same again through the one tool that runs any code on the agent's machine, with a call for each needed look. */
export const WITH_CODE = {
  async 'rename a Node-RED flow'(use, { red, flow, newFlow }) {
    await run(use, loadNodeRed(red), 'body');
    await run(
      use,
      `await page.getByRole('link', { name: '${flow}' }).dblclick(); await page.waitForSelector('#node-input-name');`,
      TRAY,
    );
    await run(use, `await page.fill('#node-input-name', '${newFlow}'); ${DEPLOY}`);
  },
  async 'add and name a Node-RED node'(use, { red, node, y }) {
    await run(use, loadNodeRed(red), 'body');
    const drop = `await page.hover('${PALETTE_INJECT}'); await page.mouse.down(); await page.mouse.move(400, ${y}, { steps: 5 }); await page.mouse.up();`;
    await run(
      use,
      `${drop} await page.dblclick('.red-ui-flow-node-selected'); await page.waitForSelector('#node-input-name');`,
      TRAY,
    );
    await run(
      use,
      `await page.fill('#node-input-name', '${node}'); await page.selectOption('#inject-time-type-select', 'interval'); ${DEPLOY}`,
    );
  },
  async 'sign in through OpenID Connect'(use, { oidc }) {
    await run(use, `await page.goto('${oidc.url()}'); await page.waitForSelector('text=Signed out');`, 'body');
    await run(use, `await page.click('text=Use this tab'); await page.waitForSelector('form');`, 'body');
    const fill = `await page.fill('[name=user]', '${oidc.user.name}'); await page.fill('[name=password]', '${oidc.user.password}');`;
    await run(use, `${fill} await page.click('text=Continue'); await page.waitForSelector('text=Signed in as');`);
  },
  async 'rewrite a ProseMirror document in bold'(use, { site }) {
    await run(use, `await page.goto('${site.url('/prosemirror')}');`, 'body');
    const bold = `await page.keyboard.press('ControlOrMeta+a'); await page.click('[title="Toggle strong style"]');`;
    await run(use, `await page.fill('.ProseMirror', ${JSON.stringify(TEXT)}); ${bold} ${SAVE}`);
  },
  async 'rewrite a CodeMirror document'(use, { site }) {
    await run(use, `await page.goto('${site.url('/codemirror')}');`, 'body');
    await run(use, `await page.fill('.cm-content', ${JSON.stringify(TEXT)}); ${SAVE}`);
  },
};

const TRAY = '.red-ui-tray';
const SAVE = `await page.click('text="Save"'); await page.waitForSelector('text=Saved');`;
const DEPLOY = `await page.click('#node-dialog-ok'); await page.click('#red-ui-header-button-deploy'); await page.waitForSelector('text=Successfully deployed');`;

const loadNodeRed = (red) =>
  `await page.goto('${red.url}'); await page.waitForSelector('.red-ui-tab[flowname]'); await page.waitForSelector('#red-ui-loading-progress', { state: 'hidden' });`;

function run(use, code: string, lookAt?: string) {
  const look = lookAt ? `return page.locator('${lookAt}').ariaSnapshot();` : '';
  return use('browser_run_code_unsafe', { code: `async (page) => { ${code} ${look} }` });
}
