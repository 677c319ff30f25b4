import type { Protocol } from 'devtools-protocol';
import { ChromeError } from '../agents/tab.ts';
import { clip } from '../page/tools/marks.ts';
import { toolErrors } from '../protocol/errors/tools.ts';
import { within } from '../protocol/within.ts';
import type { Visit } from './call.ts';
import { checkSize } from './content.ts';
import { fenced } from './output.ts';

const SCRIPT_TIMEOUT_MS = 25_000;

/** Runs in the page, on what the script gave. A function is called, as other browser tools have taught agents to expect. */
const SERIALIZE = `async function () {
  const value = await (typeof this === 'function' ? this() : this);
  return JSON.stringify(value, (_, each) =>
    typeof each === 'bigint' || each instanceof Error ? String(each)
    : each instanceof Node ? (each.cloneNode().outerHTML ?? each.textContent)
    : each instanceof Map ? Object.fromEntries(each)
    : each instanceof Set || each instanceof NodeList || each instanceof HTMLCollection ? [...each]
    : each);
}`;

function failure(visit: Visit, { exception, text }: Protocol.Runtime.ExceptionDetails) {
  const description = visit.redact(exception?.description ?? String(exception?.value ?? text));
  return toolErrors.scriptFailed(fenced(clip(description, 1000)));
}

async function evaluate(visit: Visit, script: string): Promise<string | undefined> {
  const { root, frames } = visit.tab;
  await visit.main();
  const objectGroup = 'run_javascript';
  const run = async (expression: string) => {
    await visit.check('act');
    const uniqueContextId = frames.main.context()?.uniqueId;
    if (!uniqueContextId) throw toolErrors.pageChanged();
    const request = {
      expression,
      uniqueContextId,
      objectGroup,
      replMode: true,
      awaitPromise: true,
      timeout: SCRIPT_TIMEOUT_MS,
    };
    return root.send('Runtime.evaluate', request);
  };
  try {
    let { result, exceptionDetails } = await run(script);
    // Without a stack it failed to compile, so nothing has run.
    if (
      !exceptionDetails?.stackTrace &&
      exceptionDetails?.exception?.description === 'SyntaxError: Illegal return statement'
    ) {
      ({ result, exceptionDetails } = await run(`(async () => {${script}\n})()`));
    }
    if (exceptionDetails) throw failure(visit, exceptionDetails);
    if (!result.objectId) return JSON.stringify(result.unserializableValue ?? result.value);
    const request = { objectId: result.objectId, objectGroup, functionDeclaration: SERIALIZE, awaitPromise: true };
    ({ result, exceptionDetails } = await root.send('Runtime.callFunctionOn', request));
    if (exceptionDetails) throw failure(visit, exceptionDetails);
    return result.value;
  } finally {
    void root.post('Runtime.releaseObjectGroup', { objectGroup });
  }
}

/** Runs the agent's script in the page's own world. */
export async function runScript(visit: Visit, script: string): Promise<unknown> {
  visit.page.session.supplied.scripted(script);
  const startedAt = Date.now();
  const timedOut = () => toolErrors.timedOut('the script, which may have done part of its work', SCRIPT_TIMEOUT_MS);
  const running = evaluate(visit, script).then(
    (json) => ({ json }),
    (error) => {
      if (!(error instanceof ChromeError)) throw error;
      throw Date.now() - startedAt >= SCRIPT_TIMEOUT_MS ? timedOut() : toolErrors.frameChanged();
    },
  );
  const outcome = await within(SCRIPT_TIMEOUT_MS + 500, running);
  if (!outcome) throw timedOut();
  if (typeof outcome.json !== 'string') return undefined;
  const json = checkSize(outcome.json);
  try {
    return JSON.parse(json);
  } catch (error) {
    // The page has a JSON.stringify of its own.
    if (!(error instanceof SyntaxError)) throw error;
    return json;
  }
}
