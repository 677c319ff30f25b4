import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalHost } from '../../relay/guard/hosts.ts';
import { hostOf } from '../../relay/protocol/rules.ts';
import { outcomeOf, SEED } from './fixtures.ts';

test.each([
  [' HTTPS://me:pw@App.Example.com.:8443/a b?c#d\n', 'app.example.com'],
  ['localhost:3000', 'localhost'],
  ['127.0.0.1:8080/x', '127.0.0.1'],
  ['Bücher.example', 'xn--bcher-kva.example'],
  ['ｅｘａｍｐｌｅ。com', 'example.com'],
  ['аpple.com', 'xn--pple-43d.com'],
  ['::1', '[::1]'],
  ['0:0:0:0:0:0:0:1', '[::1]'],
  ['http://[2001:DB8:0::1]:80/', '[2001:db8::1]'],
  ['https://*.Example.co.uk/*', '*.example.co.uk'],
  ['*.test', '*.test'],
])('%j means %s', (typed, host) => expect(canonicalHost(typed)).toBe(host));

test.each([
  ...['', '*', '*.', 'a.*.com', '*example.com', '*.com', '*.co.uk', '*.github.io', '*.127.0.0.1', '.example.com'],
  ...['two words', 'a.com,b.com', 'a..com', '8080', '1.2', '/tmp/x', 'me@example.com', 'file:///etc', 'about:blank'],
  ...['chrome://settings', 'a\x1b[2J.com', `${'a'.repeat(64)}.com`],
])('%j is refused', (typed) => expect(() => canonicalHost(typed)).toThrow('BAD_REQUEST'));

test('however a host is dressed, its rule names the host that its pages have', () => {
  const dress = [fc.constantFrom('', ' ', 'https://', 'HTTP://'), fc.constantFrom('', '.', ':8080', '.:1/a?b#c', ' ')];
  const property = fc.property(fc.domain(), ...dress, (host, before, after) => {
    fc.pre(URL.canParse(`https://${host}/`));
    expect(canonicalHost(before + host.toUpperCase() + after)).toBe(hostOf(`https://${host}/`));
  });
  fc.assert(property, { seed: SEED });
});

test('any text is refused, or gives ASCII that means itself', () => {
  const pieces = fc.constantFrom('*.', '.', ':', '/', '[', ']', '@', 'com', '1', 'é', '%41', 'a', ' ', 'http://');
  const property = fc.property(fc.oneof(fc.string({ unit: pieces }), fc.string({ unit: 'binary' })), (text) => {
    if (outcomeOf(() => canonicalHost(text)) === 'BAD_REQUEST') return;
    expect(canonicalHost(text)).toMatch(/^[!-~]+$/);
    expect(canonicalHost(canonicalHost(text))).toBe(canonicalHost(text));
  });
  fc.assert(property, { seed: SEED, numRuns: 2000 });
});
