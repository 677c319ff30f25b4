import { createElement as h, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

function Form() {
  const [state, setState] = useState({ controlled: 'old', day: '', size: 'S' });
  const [plain, rich] = [useRef(), useRef()];
  const bind = (name) => ({
    value: state[name],
    onChange: ({ target }) => setState({ ...state, [name]: target.value }),
  });
  document.querySelector('button').onclick = () =>
    window.save({ ...state, plain: plain.current.value, rich: rich.current.textContent });
  const sizes = ['S', 'M'].map((size) => h('option', { key: size }, size));
  return h(
    'div',
    null,
    h('label', null, 'Plain', h('input', { ref: plain })),
    h('label', null, 'Controlled', h('input', bind('controlled'))),
    h('label', null, 'Day', h('input', { type: 'date', ...bind('day') })),
    h('label', null, 'Size', h('select', bind('size'), sizes)),
    h('div', { ref: rich, contentEditable: true, 'aria-label': 'Rich' }),
  );
}

createRoot(document.querySelector('#editor')).render(h(Form));
