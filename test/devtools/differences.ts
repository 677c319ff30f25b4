/** Each way in which a client sees something else through the relay than on Chrome's own port, with the reason. */
export const DIFFERENCES = {
  'sees tabs that it did not open': {
    chrome: true,
    relay: false,
    reason: "An agent sees neither the person's tabs nor another agent's.",
  },
  'reads HttpOnly cookies': {
    chrome: ['plain', 'secret'],
    relay: ['plain'],
    reason: "An HttpOnly cookie is the person's sign-in.",
  },
  'sees cookie headers': { chrome: true, relay: false, reason: 'They would give away HttpOnly cookies.' },
  'reads a password that the page filled in': {
    chrome: 'from-the-page',
    relay: '[redacted]',
    reason: 'A secret that the agent did not supply never reaches it.',
  },
  'clears cookies': { chrome: 'done', relay: 'NOT_ALLOWED', reason: 'It would sign the person out.' },
  'makes a new browser context': {
    chrome: 'done',
    relay: 'NOT_ALLOWED',
    reason: 'An extension cannot make one, and incognito is never reachable.',
  },
  'grants a permission': {
    chrome: 'done',
    relay: 'NOT_ALLOWED',
    reason: "It would hold for the person's own tabs too.",
  },
  'opens a file': { chrome: 'done', relay: 'NOT_ALLOWED', reason: 'It would read any file of the person.' },
  'uses the debugger': {
    chrome: 'done',
    relay: 'NOT_ALLOWED',
    reason: "A paused page lays open the worlds of the person's extensions.",
  },
  'is at a data: address': {
    chrome: 'data:',
    relay: 'about:',
    reason: 'Chrome lets no extension go there, so a blank page gets the content.',
  },
  'declares a top-level const in an init script': {
    chrome: 'number',
    relay: 'undefined',
    reason: 'The script runs in a block that checks the grant. Assign to globalThis.',
  },
  'is asked before leaving': {
    chrome: ['beforeunload'],
    relay: [],
    reason: 'That dialog would bring the tab to the front.',
  },
  "reads a popup's document": {
    chrome: 'Inside',
    relay: '',
    reason: 'A popup is a stand-in for another tab, since a real one would raise the window.',
  },
  'opens a PDF': {
    chrome: 'shown',
    relay: 'downloaded',
    reason: "The viewer is another extension's frame, which ends the debugger session.",
  },
};
