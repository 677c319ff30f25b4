import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packageConfig } from '../../build/package-config.ts';
import { placePopover } from '../../electron/popover-place.ts';
import { statusOf } from '../../relay/protocol/app/status.ts';
import { keepEnd, oneLine } from '../../relay/protocol/app/wording.ts';

const seeded = { seed: 3, numRuns: 300 };

test('the popover stays on its display, wherever the icon is', () => {
  const [place, size] = [fc.integer({ min: -4000, max: 4000 }), fc.integer({ min: 480, max: 4000 })];
  const areas = fc.record({ x: place, y: place, width: size, height: size });
  const icons = fc.option(fc.record({ x: place, y: place, width: fc.nat(60), height: fc.nat(40) }), { nil: undefined });
  const staysInside = (area, icon, contentHeight) => {
    const { x, y, width, height } = placePopover(area, icon, contentHeight);
    return x >= area.x && y >= area.y && x + width <= area.x + area.width && y + height <= area.y + area.height;
  };
  fc.assert(fc.property(areas, icons, fc.nat(5000), staysInside), seeded);
  const icon = { x: 1000, y: 0, width: 30, height: 24 };
  expect(placePopover({ x: 0, y: 24, width: 1440, height: 876 }, icon, 300)).toMatchObject({ x: 805, y: 30 });
});

test('a shortened host keeps its end', () => {
  const keepsEnd = (host, length) => {
    const short = keepEnd(host, length);
    return short.length <= length && host.endsWith(short.replace(/^…/, '')) && (short === host || short[0] === '…');
  };
  fc.assert(fc.property(fc.domain(), fc.integer({ min: 2, max: 60 }), keepsEnd), seeded);
});

test('foreign text can neither start a line nor turn its neighbours round', () => {
  expect(oneLine('invoice\u202efdp.exe\r\nas admin\u2028\u0007')).toBe('invoice fdp.exe as admin');
});

test('the status is not "Paused" while an agent that was resumed by itself is at work', () => {
  const status = (...agents) => statusOf({ status: 'up', relay: { paused: true, requests: [], agents } }).text;
  const stopped = { id: 'codex', paused: true, working: false };
  expect(status(stopped)).toBe('Paused');
  expect(status(stopped, { id: 'claude', paused: false, working: true })).toBe('1 agent working');
});

test('a Mac package is signed ad hoc unless an identity is set', () => {
  const mac = (env) => packageConfig(env, { electronVersion: '45.0.0', output: 'release' }).mac;
  expect(mac({})).toMatchObject({ identity: '-', hardenedRuntime: false });
  expect(mac({ CSC_NAME: 'Someone' })).toMatchObject({ hardenedRuntime: true });
  expect(mac({ CSC_NAME: 'Someone' })).not.toHaveProperty('identity');
});
