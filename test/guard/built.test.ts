import { expect, onTestFinished, test } from 'vitest';
import { startKeychain } from '../support/keychain.ts';
import { startPerson } from '../support/person.ts';
import { startRelay } from '../support/relay.ts';

test.runIf(process.platform === 'linux')('the built relay finds the libraries that it loads on first use', async () => {
  const keychain = await startKeychain();
  onTestFinished(keychain.stop);
  const relay = await startRelay(keychain.env);
  onTestFinished(() => relay.dispose());
  const person = await startPerson(relay);
  onTestFinished(() => person.dispose());

  await expect(person.call('sites.set', { host: '*.co.uk', level: 'act' })).rejects.toThrow('unrelated sites');
  const csv = Buffer.from('\ufeffurl,username,password,totp\r\na.test,zoë,pässword,GEZDGNBVGY3TQOJQ', 'utf16le');
  expect(await person.call('logins.import', { csv: csv.toString('base64') })).toMatchObject({ added: 1 });
  await relay.restart();
  const [{ id }] = await person.call('logins.list');
  expect(await person.call('logins.reveal', { id })).toEqual({
    password: 'pässword',
    totp: expect.stringContaining('GEZDGNBVGY3TQOJQ'),
  });
});
