import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({
  doc: Array.from({ length: 150 }, (_, line) => `const old${line} = ${line};`).join('\n'),
  extensions: [
    basicSetup,
    EditorView.contentAttributes.of({ 'aria-label': 'Source' }),
    EditorView.theme({ '&': { height: '200px' } }),
  ],
  parent: document.querySelector('#editor'),
});
document.querySelector('button').onclick = () => window.save(view.state.doc.toString());
