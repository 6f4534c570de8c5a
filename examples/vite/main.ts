import { extractor, type Span, train } from 'maxmargin';

/** An example from the fields of a line, which stand in it in this order with a space between them. */
function example(fields: Record<string, string>): { input: string; output: Span[] } {
  let input = '';
  const output = Object.entries(fields).map(([label, text]) => {
    const start = input.length;
    input += `${text} `;
    return { start, end: start + text.length, label };
  });
  return { input, output };
}

const model = await train(extractor(), [
  example({ quantity: '2', unit: 'cups', name: 'flour' }),
  example({ quantity: '1', unit: 'tsp', name: 'sea salt' }),
  example({ quantity: '3', name: 'eggs' }),
  example({ quantity: '250', unit: 'g', name: 'brown sugar' }),
  example({ quantity: '4', unit: 'tbsp', name: 'olive oil' }),
  example({ quantity: '2', name: 'red onions' }),
]);

const box = document.querySelector('input') as HTMLInputElement;
const list = document.querySelector('ul') as HTMLUListElement;

function showFields(): void {
  const items = model.predict(box.value).map(({ label, text }) => {
    const item = document.createElement('li');
    item.textContent = `${label}: ${text}`;
    return item;
  });
  list.replaceChildren(...items);
}

box.addEventListener('input', showFields);
showFields();
