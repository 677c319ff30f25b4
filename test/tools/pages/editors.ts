import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { answer, html, type Page } from './kinds.ts';

/** Real editors at `/prosemirror`, `/codemirror` and `/react-form`. Their Save button posts their own state to `/saved`. */
export async function editorPages(): Promise<Record<string, Page>> {
  const pages: Record<string, Page> = { '/saved': 'ok' };
  for (const name of ['prosemirror', 'codemirror', 'react-form']) {
    const { outputFiles } = await build({
      entryPoints: [fileURLToPath(new URL(`${name}.js`, import.meta.url))],
      bundle: true,
      minify: true,
      write: false,
    });
    pages[`/${name}.js`] = answer('text/javascript; charset=utf-8', outputFiles[0].text);
    pages[`/${name}`] = html(`<button>Save</button><output></output><div id="editor"></div>
      <script>
        window.save = (state) => fetch('/saved', { method: 'POST', body: JSON.stringify(state) })
          .then(() => document.querySelector('output').textContent = 'Saved');
      </script>
      <script src="/${name}.js"></script>`);
  }
  return pages;
}
