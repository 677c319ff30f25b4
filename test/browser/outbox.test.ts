import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Outbox } from '../../extension/outbox.ts';

const BULK = 'x'.repeat(3e6);

/** Gives each step to an outbox as a reply or event of its tab, and returns the steps' numbers in the order sent. */
function sentOrder(steps: { tabId: number; isReply: boolean; isBulky: boolean }[], unansweredBesides = 0) {
  vi.useFakeTimers();
  vi.stubGlobal('scheduler', { postTask: (task) => setTimeout(task) });
  vi.stubGlobal('WebSocket', { OPEN: 1 });
  const order = [];
  const send = (message) => order.push(...message.split('\n').map((line) => Number(/"step":(\d+)/.exec(line)[1])));
  const outbox = new Outbox({ readyState: 1, send });
  outbox.unanswered = steps.filter(({ isReply }) => isReply).length + unansweredBesides;
  for (const [step, { tabId, isReply, isBulky }] of steps.entries()) {
    const body = { step, text: isBulky ? BULK : '' };
    if (isReply) outbox.reply(step, body, tabId);
    else outbox.event({ tabId }, 'Page.some', body);
  }
  vi.runAllTimers();
  vi.useRealTimers();
  return order;
}

test("other tabs' replies pass a bulky one", () => {
  const reply = (tabId, isBulky = false) => ({ tabId, isBulky, isReply: true });
  expect(sentOrder([reply(1, true), reply(1), reply(2)])).toEqual([2, 0, 1]);
});

test("every line is sent once, and each tab's in order", () => {
  const isBulky = fc.nat(5).map((number) => number === 0);
  const step = fc.record({ tabId: fc.nat(2), isReply: fc.boolean(), isBulky });
  const holds = (steps, unansweredBesides) => {
    const byTab = (order) => order.toSorted((a, b) => steps[a].tabId - steps[b].tabId);
    expect(byTab(sentOrder(steps, unansweredBesides))).toEqual(byTab([...steps.keys()]));
  };
  fc.assert(fc.property(fc.array(step), fc.nat(1), holds), { seed: 2, numRuns: 60 });
});
