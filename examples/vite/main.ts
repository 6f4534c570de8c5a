import { load } from 'maxmargin/predict';

// Vite copies a file that is named in this way.
const response = await fetch(new URL('./ingredients.bin', import.meta.url));
const model = load(await response.arrayBuffer(), 'extractor');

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
