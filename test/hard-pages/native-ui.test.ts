import { expect } from 'vitest';
import { test } from '../support/world.ts';

test('alert, confirm and prompt reach the client, one during load, and nothing is accepted for it', async ({
  agent,
  site,
  undisturbed: _,
}) => {
  const page = await (await agent.playwright()).newPage();
  const seen = [];
  page.on('dialog', (dialog) => {
    seen.push(`${dialog.type()} ${dialog.message()}`);
    return dialog.type() === 'prompt' ? dialog.accept('Ada') : dialog.dismiss();
  });
  await page.goto(
    site.page(
      `<script>alert('Loading')</script><button onclick="confirm('Delete?') && fetch('/deleted'); document.title = prompt('Name?')">Go</button>`,
    ),
  );
  await page.click('button');
  expect([seen, await page.title()]).toEqual([['alert Loading', 'confirm Delete?', 'prompt Name?'], 'Ada']);
  expect(site.visitsTo('/deleted')).toEqual([]);
});

test('leaving or closing a page that asks "are you sure" brings nothing forward', async ({
  agent,
  site,
  undisturbed: _,
}) => {
  const url = site.page(
    '<button>Edit</button><script>addEventListener("beforeunload", (event) => event.preventDefault(), true); onbeforeunload = () => "Sure?"</script>',
  );
  const page = await (await agent.cdp()).open(url);
  await page.click('button');
  await page.goto(url);
  await page.click('button');
  await page.close();
  expect(page.events('Page.javascriptDialogOpening')).toEqual([]);
});

test('a page that asks for native UI is refused, and the agent is told', async ({
  agent,
  site,
  chrome,
  undisturbed: _,
}) => {
  site.route(
    '/basic',
    (_, response) => void response.writeHead(401, { 'www-authenticate': 'Basic realm=x' }).end('no'),
  );
  const page = await (await agent.cdp()).open(
    site.page('<input type=file><select><option>1</select><input type=color><p>Text', 'localhost'),
  );
  await page.send('Runtime.enable');
  const asks = {
    printing: 'print()',
    notifications: 'Notification.requestPermission()',
    'the location': 'new Promise((resolve, reject) => navigator.geolocation.getCurrentPosition(resolve, reject))',
    'the camera': 'navigator.mediaDevices.getUserMedia({ video: true })',
    'a passkey': 'navigator.credentials.get({ publicKey: { challenge: new Uint8Array(8) } })',
    'a file dialog': 'showSaveFilePicker()',
    'full screen': 'document.body.requestFullscreen()',
    speech: 'speechSynthesis.speak(new SpeechSynthesisUtterance("hello"))',
    'a file.': 'document.querySelector("input").click()',
  };
  const warnings = () =>
    page
      .events('Runtime.consoleAPICalled')
      .map(({ args }) => args[0].value)
      .join('\n');
  for (const [what, script] of Object.entries(asks)) {
    await page.evaluate(`Promise.allSettled([${script}]).then(() => 1)`, { userGesture: true });
    await expect.poll(warnings).toContain(`asked for ${what}`);
  }
  await page.click('p', { button: 'right' });
  await page.click('[type=color]');
  await page.click('select');
  expect(await page.evaluate('fetch("/basic").then(({ status }) => status)')).toBe(401);
  await page.goto(site.url('/basic')).catch(String);
  await expect.poll(warnings).toContain('HTTP authentication');
  expect((await chrome.groupedTabs()).every(({ mutedInfo }) => mutedInfo.muted)).toBe(true);
});

test("an agent has a clipboard of its own, and neither reads nor changes the person's", async ({
  agent,
  other,
  site,
  desktop,
}) => {
  await desktop.setClipboard("the person's");
  const url = site.page('<input id=from value=first><textarea id=to></textarea>', 'localhost');
  const page = await (await agent.playwright()).newPage();
  await page.goto(url);
  const pasted = async () => {
    await page.fill('#to', '');
    await page.press('#to', 'Control+V');
    return page.inputValue('#to');
  };
  expect(await pasted()).toBe('');
  await page.locator('#from').selectText();
  await page.keyboard.press('Control+X');
  expect([await pasted(), await page.inputValue('#from')]).toEqual(['first', '']);
  await page.evaluate(() => navigator.clipboard.writeText('second'));
  expect([await pasted(), await page.evaluate(() => navigator.clipboard.readText())]).toEqual(['second', 'second']);
  await page.evaluate(() => {
    document.oncopy = (event) => event.preventDefault() ?? event.clipboardData.setData('text/plain', 'third');
    document.execCommand('copy');
  });
  expect(await pasted()).toBe('third');

  const others = await (await other.cdp()).open(url);
  await others.evaluate(
    'document.open(); addEventListener("paste", (event) => globalThis.got = event.clipboardData.getData("text/plain"), true); document.write("<input autofocus>"); document.close(); document.querySelector("input").focus()',
  );
  await others.send('Input.dispatchKeyEvent', { type: 'keyDown', commands: ['paste'] });
  expect(await others.evaluate('[got, document.querySelector("input").value]')).toEqual(['', '']);
  expect(await desktop.clipboard()).toBe("the person's");
});

test('Korean, Japanese, Chinese, accents and emoji arrive as they were typed', async ({ agent, site }) => {
  const text = '한국어 日本語 中文 café 👩‍👩‍👧';
  const page = await (await agent.playwright()).newPage();
  await page.goto(site.page('<input><div contenteditable></div>'));
  await page.locator('input').pressSequentially(text);
  await page.locator('div').fill(text);
  expect([await page.inputValue('input'), await page.innerText('div')]).toEqual([text, text]);
});
