import { clip } from '../../page/tools/marks.ts';
import { type Handlers, visiting } from '../call.ts';
import { fenced, lines, TEXT_LENGTH } from '../output.ts';
import { runScript } from '../script.ts';

export const scriptingHandlers: Handlers<'run_javascript'> = {
  run_javascript: ({ script, tab_id }, call) =>
    visiting(call, tab_id, async (visit) => {
      const result = call.agents.guard.redactor.value(
        await visit.act({ name: 'script', script }, () => runScript(visit, script)),
      );
      const json = JSON.stringify(result) ?? 'undefined';
      const cut = json.length > TEXT_LENGTH && `That is the start of ${json.length} characters. Ask for a part.`;
      return { text: lines(fenced(lines(...visit.page.takeNotes(), clip(json, TEXT_LENGTH))), cut), data: { result } };
    }),
};
