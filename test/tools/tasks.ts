import assert from 'node:assert/strict';
import { startNodeRed } from '../support/node-red.ts';
import { Oidc } from '../support/oidc.ts';
import type { Stage } from '../support/stage.ts';
import { refOf } from './calling.ts';
import { editorPages } from './pages/editors.ts';
import { serve } from './pages/kinds.ts';

export const LINES = Array.from({ length: 60 }, (_, line) => `Line ${line} has (brackets), "quotes" and 한글 in it.`);
export const TEXT = LINES.join('\n');

/** The third-party apps. The stage's Chrome needs `TLS_FLAGS`. */
export async function startApps(stage: Stage, ...otherChromes) {
  serve(stage.site, await editorPages());
  const red = stage.own(await startNodeRed());
  for (const chrome of [stage.chrome, ...otherChromes]) await red.signIn(chrome);
  let round = 0;
  return {
    /** What one go at the tasks works with. Its names differ from those of any earlier go. */
    async nextRound() {
      round++;
      const oidc = stage.own(await new Oidc({ appHost: 'app.test', providerHost: 'two.test' }).start());
      const flow = red.flows().find(({ type }) => type === 'tab').label;
      stage.site.visits = [];
      return {
        red,
        oidc,
        site: stage.site,
        flow,
        newFlow: `Billing ${round}`,
        node: `Trigger ${round}`,
        y: 100 + 60 * round,
      };
    },
  };
}

const saved = ({ site }) => JSON.parse(String(site.visitsTo('/saved').at(-1).body));

/**
 * Each is done as an agent new to the app would: it names only what an earlier result showed, and it ends by seeing
 * that the work is done. `check` asks the app itself.
 */
export const TASKS = {
  'rename a Node-RED flow': {
    async run(use, { red, flow, newFlow }) {
      const page = await use('navigate', { url: red.url });
      const dialog = await use('click', { target: refOf(page, flow), how: 'double' });
      assert.match(dialog, /textbox "Name".*"Done"|"Done".*textbox "Name"/s);
      assert.doesNotMatch(dialog, /textbox "h1/);
      const steps = [
        { tool: 'fill_form', fields: { Name: newFlow }, submit: 'Done' },
        { tool: 'click', target: 'Deploy' },
        { tool: 'wait_for', text: 'Successfully deployed' },
      ];
      await use('batch', { steps });
    },
    check: ({ red, newFlow }) => assert.equal(red.flows().find(({ type }) => type === 'tab').label, newFlow),
  },
  'add and name a Node-RED node': {
    async run(use, { red, node, y }) {
      assert.match(
        await use('navigate', { url: red.url }),
        /svg \d+x\d+, top left \d+,\d+.*draggable "inject"|draggable "inject".*svg \d+x\d+, top left \d+,\d+/s,
      );
      const point = `400,${y}`;
      const open = [
        { tool: 'drag', target: 'inject', to: point },
        { tool: 'click', target: point, how: 'double' },
        { tool: 'wait_for', text: 'Edit inject node' },
      ];
      assert.match(await use('batch', { steps: open }), /select "Repeat"/);
      const finish = [
        { tool: 'fill_form', fields: { Name: node, Repeat: 'interval' }, submit: 'Done' },
        { tool: 'click', target: 'Deploy' },
        { tool: 'wait_for', text: 'Successfully deployed' },
      ];
      await use('batch', { steps: finish });
    },
    check: ({ red, node }) => assert.equal(red.flows().find(({ name }) => name === node)?.repeat, '1'),
  },
  'sign in through OpenID Connect': {
    async run(use, { oidc }) {
      assert.match(await use('navigate', { url: oidc.url() }), /Use this tab/);
      assert.match(
        await use('click', { target: 'Use this tab' }),
        /password "Password".*The action ran.*SIGN_IN_NEEDED: If you were given credentials/s,
      );
      const fields = { User: oidc.user.name, Password: oidc.user.password };
      assert.match(await use('fill_form', { fields, submit: 'Continue' }), /request \S+ is closed.*Signed in as ada/s);
    },
    check: ({ oidc }) => assert.deepEqual(oidc.posts, [{ user: oidc.user.name, password: oidc.user.password }]),
  },
  'rewrite a ProseMirror document in bold': {
    async run(use, { site }) {
      assert.match(await use('navigate', { url: site.url('/prosemirror') }), /Toggle strong style/);
      const steps = [
        { tool: 'type', target: 'Document', text: TEXT },
        { tool: 'press', keys: 'Mod+A' },
        { tool: 'click', target: 'Toggle strong style' },
        { tool: 'click', target: 'Save' },
      ];
      assert.match(await use('batch', { steps }), /60 lines; the field matches.*Saved/s);
    },
    check(round) {
      const paragraphs = LINES.map((text) => ({
        type: 'paragraph',
        content: [{ type: 'text', marks: [{ type: 'strong' }], text }],
      }));
      assert.deepEqual(saved(round).content, paragraphs);
    },
  },
  'rewrite a CodeMirror document': {
    async run(use, { site }) {
      assert.match(await use('navigate', { url: site.url('/codemirror') }), /textbox "Source"/);
      assert.match(
        await use('fill_form', { fields: { Source: TEXT }, submit: 'Save' }),
        /60 lines; .* matches.*Saved/s,
      );
    },
    check: (round) => assert.equal(saved(round), TEXT),
  },
};
