import type { ToolResult } from '../../protocol/control.ts';
import { hasCode, RelayError } from '../../protocol/errors/relay-error.ts';
import { toolErrors } from '../../protocol/errors/tools.ts';
import { parse } from '../../protocol/parse.ts';
import { isToolName, type ToolInput, type ToolName, toolNamed, toolNames } from '../../protocol/tools/catalogue.ts';
import { type Call, type Handlers, visiting } from '../call.ts';
import { changes } from '../outline.ts';
import { lines } from '../output.ts';
import { present } from '../report.ts';

/** The tools that end by telling what changed. */
const REPORTING = new Set(['navigate', 'click', 'type', 'fill_form', 'press', 'scroll', 'drag', 'upload', 'wait_for']);

/** Every step is checked before the first one runs, so that a slip in the last leaves nothing half done. */
function readSteps({ steps, tab_id }: ToolInput<'batch'>, { lane }: Call): { tool: ToolName; input: object }[] {
  if (steps.filter(({ tool }) => tool === 'screenshot').length > 1)
    throw toolErrors.badField('steps', 'a batch takes one screenshot');
  return steps.map(({ tool, ...given }, index) => {
    if (!isToolName(tool)) throw toolErrors.unknownTool(tool, toolNames, `steps.${index}.tool`);
    if (tool === 'batch') throw toolErrors.badField(`steps.${index}.tool`, 'a batch cannot hold a batch');
    const { input: schema, mcpDefaults } = toolNamed(tool);
    const sharesTab = 'tab_id' in schema.shape && !given.new_tab && !(tool === 'extract' && given.url);
    const input = { ...(lane && mcpDefaults), ...(sharesTab && { tab_id }), ...given };
    try {
      parse(schema, input);
    } catch (error) {
      if (!hasCode(error, 'BAD_REQUEST')) throw error;
      throw toolErrors.badField(`steps.${index}`, `${error.detail}. No step ran`);
    }
    return { tool, input };
  });
}

/** After a failure, what the steps before it did to the page, if that can be seen without asking anyone. */
async function changesSoFar(call: Call, tabId: number | undefined): Promise<string> {
  try {
    return await visiting(call, tabId, async (visit) =>
      visit.tab.isWithheld
        ? ''
        : visit.act({ name: 'read', quiet: true }, async () => present(visit, await changes(visit))),
    );
  } catch (error) {
    if (!(error instanceof RelayError)) throw error;
    return '';
  }
}

export const batchHandlers: Handlers<'batch'> = {
  async batch(input, call) {
    const steps = readSteps(input, call);
    const lastReporting = steps.findLastIndex(({ tool }) => REPORTING.has(tool));
    const results: ToolResult[] = [];
    const told = () => results.map(({ text }, index) => `${index + 1}. ${text || 'Done.'}`);
    for (const [index, step] of steps.entries()) {
      try {
        const isBrief = index < lastReporting || steps[index + 1]?.tool === 'read_page';
        results.push(await call.run(step.tool, step.input, isBrief));
      } catch (error) {
        if (!(error instanceof RelayError)) throw error;
        const ran = index === 0 ? 'No step ran before it.' : `These ran before it:\n${told().join('\n')}`;
        const seen =
          steps.slice(0, index).some(({ tool }) => REPORTING.has(tool)) && (await changesSoFar(call, input.tab_id));
        throw toolErrors.stoppedAt(
          error,
          lines(`That was step ${index + 1} of ${steps.length}; no later step ran. ${ran}`, seen),
        );
      }
    }
    return {
      text: told().join('\n'),
      data: results.map(({ text, data }) => data ?? { text }),
      image: results.find(({ image }) => image)?.image,
    };
  },
};
