import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from '../../build/sources.ts';
import { withPasswordManager } from '../support/password-manager.ts';
import { refOf } from './calling.ts';
import { editorPages } from './pages/editors.ts';
import { answer, serve } from './pages/kinds.ts';
import { worldWithTools } from './world.ts';

const test = worldWithTools({ chrome: withPasswordManager });

const hashOf = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const posted = (site, path) => site.visitsTo(path).map(({ body }) => body.toString());

test('a form of every kind of field is filled and sent in one call, without disturbing the person', async ({
  visit,
  tool,
  site,
  undisturbed: _,
}) => {
  site.route('/order', () => '<h1>Thank you</h1>');
  await visit(`<form method="post" action="/order"><label>Name: * <input name="name" value="old"></label>
    <p>Notes <textarea name="notes"></textarea></p><input name="age" type="number" placeholder="Age">
    <label>Country <select name="country"><option>Chad<option value="pe">Peru</select></label>
    <label>Tags <select name="tags" multiple><option>a<option>b<option>c</select></label>
    <label>Day <input name="day" type="date"></label><label><input name="agree" type="checkbox" hidden> Agree</label>
    <label><input name="news" type="checkbox" checked> News</label>
    <fieldset><legend>Size</legend><label><input type="radio" name="size" value="s">Small</label><label><input type="radio" name="size" value="l">Large</label></fieldset>
    <div role="combobox" aria-label="Colour" tabindex="0" onclick="list.hidden = false">Pick</div><input type="hidden" name="colour" id="colour">
    <div id="list" role="listbox" hidden><div role="option" onclick="colour.value = 'teal'; list.hidden = true">Teal</div></div>
    <button>Send</button></form>`);
  const fields = {
    name: 'Ada',
    Notes: 'a\nb',
    Age: 36,
    Country: 'peru',
    Tags: ['a', 'c'],
    Day: '2030-01-31',
    Agree: true,
    News: false,
    Size: 'Large',
    Colour: 'Teal',
  };
  expect(await tool('fill_form', { fields, submit: 'Send' })).toContain('# Thank you');
  expect(posted(site, '/order')).toEqual([
    'name=Ada&notes=a%0D%0Ab&age=36&country=pe&tags=a&tags=c&day=2030-01-31&agree=on&size=l&colour=teal',
  ]);
});

test('a value that a field does not take is an error that says how far the form got', async ({ visit, tool }) => {
  await visit(
    `<label>Name <input></label><label>Day <input type="date"></label><label>Short <input maxlength="3"></label>`,
  );
  const [date, short] = [
    await tool('fill_form', { fields: { Name: 'Ada', Day: 'tomorrow' } }).catch(String),
    await tool('type', { target: 'Short', text: 'abcdef' }).catch(String),
  ];
  expect(date).toMatch(/NOT_ACTIONABLE.*like 2030-01-31.*Filled before that: Name/s);
  expect(short).toMatch(/did not keep.*"abc"/s);
});

test('a long text is said to match only as far as it does', async ({ visit, tool }) => {
  await visit(`<textarea aria-label="Plain"></textarea><div contenteditable aria-label="Rich"></div>
    <div contenteditable aria-label="Flat" oninput="this.textContent = this.textContent"></div>`);
  const text = 'one\ntwo\nthree';
  expect(await tool('fill_form', { fields: { Plain: text, Rich: text } })).toContain(
    'Plain: 3 lines; the field matches.\nRich: 3 lines; the field matches.',
  );
  expect(await tool('type', { target: 'Flat', text })).toContain('but for its line breaks');
  expect(await tool('type', { target: 'Plain', text: 'short' })).not.toContain('matches');
});

test('input is real: trusted events, chords, and a code spread over boxes', async ({ visit, tool }) => {
  const box = '<input maxlength="1" class="digit" oninput="this.nextElementSibling.focus()">';
  await visit(`<input aria-label="Text">${box.repeat(4)}<button>Go</button><script>const seen = [];
    for (const type of ['click', 'dblclick', 'contextmenu']) addEventListener(type, (e) => { e.preventDefault(); seen.push([type, e.isTrusted, e.shiftKey].join()) })</script>`);
  await tool('click', { target: 'Go', hold: 'Shift' });
  await tool('click', { target: 'Go', how: 'right' });
  await tool('type', { target: 'Text', text: 'one' });
  await tool('press', { keys: 'Mod+A Shift+t w o Backspace' });
  await tool('type', { target: 'Text', text: '!', append: true });
  await tool('type', { target: '[aria-label] + .digit', text: '4711' });
  const script = `[seen, [...document.querySelectorAll('input')].map((field) => field.value).join('|')]`;
  expect((await tool.data('run_javascript', { script })).result).toEqual([
    ['click,true,true', 'contextmenu,true,false'],
    'Tw!|4|7|1|1',
  ]);
});

test('an action returns what changed, also when it comes by a timer and a request', async ({ visit, tool, site }) => {
  site.route('/answer', answer('text/plain', 'Three results', 100));
  await visit(`<h1>Stays</h1><p id="old">Old words</p><p id="out"></p>
    <input aria-label="Search" onkeyup="setTimeout(async () => { out.textContent = await (await fetch('/answer')).text(); old.remove() }, 150)">`);
  const result = await tool('type', { target: 'Search', text: 'cats' });
  expect(result).toMatch(/New or changed:\nThree results\n.*="cats"\]\nGone:\nOld words\n<\/page>/);
  expect(result).not.toContain('Stays');
});

test('an ambiguous label lists its candidates, and a stale ref hits nothing', async ({ visit, tool, site }) => {
  const row = (name) =>
    `<li>${name} <button onclick="fetch('/deleted?${name}'); this.parentNode.outerHTML = '<li><button>Delete</button>'">Delete</button>`;
  const html = `<ul>${row('Apples')}${row('Pears')}</ul>`;
  await visit(html);
  const listing = await tool('click', { target: 'Delete' }).catch(String);
  expect(listing).toMatch(/AMBIGUOUS.*in: Apples.*in: Pears/s);
  const [apples, pears] = listing.match(/e\d+/g);
  await tool('click', { target: pears });
  await expect(tool('click', { target: pears })).rejects.toThrow('STALE_REF');
  await visit(html);
  await expect(tool('click', { target: apples })).rejects.toThrow('STALE_REF');
  expect(site.visitsTo('/deleted').map(({ query }) => String(query))).toEqual(['Pears=']);
});

test('a disabled, covered or missing target is not clicked, and the error says why', async ({ tool, site }) => {
  const url =
    site.page(`<button disabled>Off</button><p style="position:relative"><button onclick="fetch('/pressed')">Under</button>
    <span style="position:absolute;inset:0" onclick="fetch('/pressed')">Banner</span></p><button>Save draft</button>`);
  const tries = [];
  for (const target of ['Off', 'Under', 'Save']) {
    const tab_id = Number(/tab (\d+)/.exec(await tool('navigate', { url, new_tab: true }))[1]);
    tries.push(tool('click', { target, tab_id }).catch(String));
  }
  expect(await Promise.all(tries)).toEqual([
    expect.stringMatching(/NOT_ACTIONABLE.*is disabled/s),
    expect.stringMatching(/NOT_ACTIONABLE.*covered by .*Banner/s),
    expect.stringMatching(/NOT_FOUND.*Save draft/s),
  ]);
  expect(site.visitsTo('/pressed')).toEqual([]);
});

test('a press never lands on what has moved under the pointer', async ({ visit, tool, site }) => {
  await visit(`<div id="list"><button style="display:block" onclick="fetch('/kept')" onmouseover="this.onmouseover = null;
    list.insertAdjacentHTML('afterbegin', '<button style=display:block onclick=fetch(&quot;/wrong&quot;)>Wrong one</button>')">Keep</button></div>`);
  await tool('click', { target: 'Keep' });
  expect([site.visitsTo('/kept').length, site.visitsTo('/wrong').length]).toEqual([1, 0]);
});

test('dialogs are named, and a confirm is accepted only when the agent says so', async ({ visit, tool, site }) => {
  const loaded = await visit(`<button onclick="confirm('Delete?') && fetch('/deleted')">Delete</button>
    <button onclick="this.textContent = prompt('Name?')">Rename</button><script>alert('Welcome')</script>`);
  expect(loaded).toContain('The alert "Welcome" was acknowledged');
  expect(await tool('click', { target: 'Delete' })).toContain('The confirm "Delete?" was dismissed');
  expect(site.visitsTo('/deleted')).toEqual([]);
  expect(await tool('click', { target: 'Delete', accept: true })).toContain('was accepted');
  expect(await tool('click', { target: 'Delete' })).toContain('was dismissed');
  expect(site.visitsTo('/deleted')).toHaveLength(1);
  await tool('dialog', { text: 'Grace' });
  expect(await tool('click', { target: 'Rename' })).toContain('button "Grace"');
});

test('text in any script reaches plain, React-controlled and contenteditable fields unchanged', async ({
  tool,
  site,
}) => {
  serve(site, await editorPages());
  const text = '안녕하세요 こんにちは 你好 café 👩‍👩‍👧🎉 x';
  await tool('navigate', { url: site.url('/react-form') });
  await tool('fill_form', {
    fields: { Plain: text, Controlled: text, Rich: text, Day: '2030-01-31', Size: 'M' },
    submit: 'Save',
  });
  expect(JSON.parse(posted(site, '/saved')[0])).toEqual({
    plain: text,
    controlled: text,
    rich: text,
    day: '2030-01-31',
    size: 'M',
  });
});

test("typing completes while a password manager's frame throws the debugger out, and refs hold", async ({
  visit,
  tool,
  site,
}) => {
  const page = await visit(`<form data-menu="focus" method="post" action="/profile"><input name="a" aria-label="First">
    <input name="b" aria-label="Last"><button>Send</button></form>`);
  await tool('fill_form', {
    fields: { [refOf(page, 'First')]: 'Ada', [refOf(page, 'Last')]: 'Lovelace' },
    submit: refOf(page, 'Send'),
  });
  expect(posted(site, '/profile')).toEqual(['a=Ada&b=Lovelace']);
});

test('code reaches Monaco as written, without indentation or brackets of its own', async ({ visit, tool, site }) => {
  const monaco = readFileSync(join(ROOT, 'node_modules/@node-red/editor-client/public/vendor/monaco/dist/editor.js'));
  site.route('/monaco.js', answer('text/javascript; charset=utf-8', monaco));
  await visit(`<div id="box" style="height:200px"></div><script src="/monaco.js"></script>
    <script>const editor = monaco.editor.create(box, { value: 'old', language: 'python' })</script>`);
  const text = 'def f(a):\n    if a:\n        return [1, "x"]\n    return {\n        1: 2\n    }\n';
  await tool('type', { target: '#box', text });
  expect((await tool.data('run_javascript', { script: 'editor.getValue()' })).result).toBe(text);
});

test('three sites nested in frames, one added after a click, can be read, clicked and typed in', async ({
  visit,
  tool,
  site,
}) => {
  const form = (name) =>
    `<input aria-label="${name} field" id="f"><button onclick="fetch('/sent', { method: 'POST', body: f.value })">${name} send</button>`;
  const inner = site.page(form('Inner'), 'three.test');
  const middle = site.page(
    `${form('Middle')}<button onclick="document.body.insertAdjacentHTML('beforeend', '<div style=height:900px></div><iframe src=${inner}></iframe>')">Add</button>`,
    'two.test',
  );
  await visit(
    `${form('Outer')}<div style="height:2000px"></div><iframe src="${middle}" width="600" height="300" style="border:9px solid;padding:7px"></iframe>`,
  );
  expect(await tool('click', { target: 'Add' })).toContain('Inner send');
  for (const name of ['Inner', 'Middle', 'Outer', 'Inner']) {
    await tool('fill_form', { fields: { [`${name} field`]: `${name} 값` }, submit: `${name} send` });
  }
  expect(posted(site, '/sent')).toEqual(['Inner 값', 'Middle 값', 'Outer 값', 'Inner 값']);
});

test('a frame that may only be read takes no input', async ({ person, visit, tool, site }) => {
  await person.call('sites.set', { host: 'widget.test', level: 'read' });
  await visit(
    `<iframe src="${site.page(`<button onclick="fetch('/pressed')">Pay</button>`, 'widget.test')}"></iframe>`,
  );
  await expect(tool('click', { target: 'Pay' })).rejects.toThrow(/APPROVAL_PENDING.*widget.test/);
  expect(site.visitsTo('/pressed')).toEqual([]);
});

test('a click that leads to a host without a grant is told as done, and shows nothing of it', async ({
  visit,
  tool,
  site,
  person,
  stage,
}) => {
  await visit(`<a href="${site.page('Private words', 'shop.test')}">Away</a>`);
  const clicking = tool('click', { target: 'Away' });
  const pending = async () => (await stage.status()).requests.find(({ host }) => host === 'shop.test');
  await expect.poll(pending).toBeDefined();
  await person.call('requests.deny', { id: (await pending()).id });
  expect(await clicking).toMatch(/^Clicked\.\nThe action ran.*DENIED/);
  expect((await clicking) + (await tool('tabs'))).not.toMatch(/Private|not performed/);
});

test('an action follows a popup, and comes back when it closes', async ({ visit, tool, site }) => {
  const popup = site.page(
    `<button onclick="opener.postMessage('Signed', '*'); window.close()">Sign</button>`,
    'two.test',
  );
  await visit(
    `<button onclick="window.open('${popup}')">Open</button><script>onmessage = (e) => document.body.append(e.data)</script>`,
  );
  expect(await tool('click', { target: 'Open' })).toMatch(/now your current tab.*button "Sign"/s);
  await tool('click', { target: 'Sign' });
  expect(await tool('wait_for', { text: 'Signed' })).toContain('It is there');
});

test('drag works with pointer events and with native drag and drop, and scroll moves a pane', async ({
  visit,
  tool,
}) => {
  await visit(`<div draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <div style="height:80px" ondragover="event.preventDefault()" ondrop="this.textContent = 'Got ' + event.dataTransfer.getData('text')">Lane</div>
    <div style="width:40px;user-select:none" onpointerdown="this.setPointerCapture(event.pointerId); window.x = event.x" onpointerup="this.textContent = 'Moved ' + Math.round(event.x - x)">Knob</div>
    <div style="height:100px;overflow:auto"><div style="height:900px">Pane</div></div>`);
  expect(await tool('drag', { target: 'Card', to: 'Lane' })).toContain('Got card');
  expect(await tool('drag', { target: 'Knob', dx: 120 })).toContain('Moved 120');
  expect(await tool('scroll', { to: 'bottom' })).toContain('Scrolled to 800 of 800');
});

test('files reach a hidden input, a chooser and a cross-site frame intact', async ({ visit, tool, site, agent }) => {
  const send = `onchange="fetch('/file', { method: 'POST', body: this.files[0] })"`;
  const files = { 'small.bin': randomBytes(1024), 'large.bin': randomBytes(20 * 2 ** 20) };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(agent.cwd, name), bytes);
  await visit(`<input id="f" type="file" hidden ${send}><button onclick="f.value = ''; f.click()">Attach</button>
    <iframe src="${site.page(`<label>Framed <input type="file" ${send}></label>`, 'two.test')}"></iframe>`);
  const uploads = [
    ['#f', 'small.bin'],
    ['Attach', 'large.bin'],
    ['Framed', 'small.bin'],
  ];
  for (const [index, [target, name]] of uploads.entries()) {
    await tool('upload', { target, paths: [name] });
    await expect.poll(() => site.visitsTo('/file').length).toBe(index + 1);
  }
  expect(site.visitsTo('/file').map(({ body }) => hashOf(body))).toEqual(
    uploads.map(([, name]) => hashOf(files[name])),
  );
  writeFileSync(join(agent.cwd, '.env'), 'KEY=1');
  await expect(tool('upload', { target: '#f', paths: ['.env'] })).rejects.toThrow('APPROVAL_PENDING');
});

test('downloads land at the asked path: by a click, made by script, and by address', async ({
  visit,
  tool,
  site,
  agent,
}) => {
  const bytes = randomBytes(100_000);
  site.route('/report.pdf', answer('application/pdf', bytes));
  site.route('/data.json', answer('application/json', '{"a":1}'));
  await visit(`<a href="/report.pdf">Report</a><button onclick="Object.assign(document.createElement('a'),
    { href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt' }).click()">Export</button>`);
  await tool('download', { target: 'Report', path: 'out/q1.pdf' });
  await tool('download', { target: 'Export', path: 'out' });
  await tool('download', { url: site.url('/data.json'), path: 'out/' });
  const saved = (name) => readFileSync(join(agent.cwd, 'out', name));
  expect([hashOf(saved('q1.pdf')), String(saved('made.txt')), String(saved('data.json'))]).toEqual([
    hashOf(bytes),
    'made',
    '{"a":1}',
  ]);
});

test('a batch stops at its first failure and says which steps ran; a malformed one runs none', async ({
  tool,
  site,
}) => {
  const url = site.page(
    `<button onclick="fetch('/one'); out.textContent = 'Did one'">One</button><button onclick="fetch('/two')">Two</button><p id="out"></p>`,
  );
  const steps = [
    { tool: 'navigate', url },
    { tool: 'click', target: 'One' },
    { tool: 'click', target: 'e999999' },
    { tool: 'click', target: 'Two' },
  ];
  await expect(tool('batch', { steps: [...steps, { tool: 'click' }] })).rejects.toThrow(/BAD_REQUEST: steps.4: target/);
  expect(site.visits).toEqual([]);
  await expect(tool('batch', { steps })).rejects.toThrow(/^STALE_REF.*step 3 of 4.*2\. Clicked.*Did one/s);
  expect([site.visitsTo('/one').length, site.visitsTo('/two').length]).toEqual([1, 0]);
});

test('wait_for waits for the page and for the person, and ends in time', async ({ visit, tool, site, person }) => {
  const gate = site.gate('/gate');
  await person.call('sites.set', { host: 'news.test', level: 'read' });
  const page = await visit(
    `<button>Go</button><p id="out">Working</p><script>fetch('/gate?poll', { method: 'POST' }).then(() => out.textContent = 'All done')</script>`,
    'news.test',
  );
  await expect(tool('wait_for', { text: 'All done', timeout_ms: 50 })).rejects.toThrow('TIMEOUT');
  const waiting = tool('wait_for', { text: 'Working', gone: true });
  gate.open();
  expect(await waiting).toContain('All done');
  const [, request] = /Request (\S+)/.exec(await tool('click', { target: 'Go' }).catch(String));
  const answered = tool('wait_for', { request });
  await person.call('requests.approve', { id: request });
  expect(await answered).toContain('Retry');
  expect(await tool('click', { target: refOf(page, 'Go') })).toContain('Clicked');
});

test('a pause stops every tool, and the tab is as it was afterwards', async ({ visit, tool, site, person, agent }) => {
  const page = await visit(`<button onclick="fetch('/pressed')">Go</button>`);
  await person.call('pause', { agent: agent.id });
  const calls = { click: { target: 'Go' }, read_page: {}, tabs: {}, fetch: { url: site.url('/fetched') } };
  for (const [name, input] of Object.entries(calls)) await expect(tool(name, input)).rejects.toThrow('PAUSED');
  await person.call('resume');
  await tool('click', { target: refOf(page, 'Go') });
  expect([site.visitsTo('/pressed').length, site.visitsTo('/fetched').length]).toEqual([1, 0]);
});

test('the audit log has each action by its plain name, and typed text only by length', async ({
  visit,
  tool,
  agent,
}) => {
  await visit('<input aria-label="Note"><button>Save</button>');
  await tool('batch', {
    steps: [
      { tool: 'type', target: 'Note', text: 'private note' },
      { tool: 'press', keys: 'q z Tab' },
      { tool: 'click', target: 'Save' },
    ],
  });
  const { entries } = await agent.call('audit.query');
  expect(entries.reverse().map(({ action, target, inputLength }) => [action, target, inputLength])).toEqual([
    ['navigate', undefined, undefined],
    ['type', 'Note', 12],
    ['press', 'Tab', 2],
    ['click', 'Save', undefined],
  ]);
});
