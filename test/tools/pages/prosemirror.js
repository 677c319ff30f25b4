import { exampleSetup } from 'prosemirror-example-setup';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';

const doc = schema.node('doc', null, [schema.node('paragraph', null, [schema.text('An old draft. '.repeat(220))])]);
const view = new EditorView(document.querySelector('#editor'), {
  state: EditorState.create({ doc, plugins: exampleSetup({ schema }) }),
  attributes: { 'aria-label': 'Document', style: 'white-space: pre-wrap' },
});
document.querySelector('button').onclick = () => window.save(view.state.doc.toJSON());
