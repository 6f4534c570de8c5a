import { DOMParser } from '@xmldom/xmldom';

const all = (node, tag) => Array.from(node.getElementsByTagName(tag));
const rowsOf = (table) =>
  all(table, 'tr').map((row) => Array.from(row.childNodes, (cell) => cell.textContent));

/** A report as its reader sees it. */
export function readPage(html) {
  const document = new DOMParser().parseFromString(String(html), 'text/html');
  const tables = (kind) =>
    all(document, 'table').filter((table) => table.getAttribute('class').startsWith(kind));
  const [list] = all(document, 'dl');
  return {
    all: (tag) => all(document, tag),
    text: (id?) => (id ? document.getElementById(id) : all(document, 'body')[0]).textContent,
    rows: (kind) => tables(kind).flatMap(rowsOf),
    figures: Object.fromEntries(
      all(list, 'div').map(({ firstChild, lastChild }) => [firstChild.textContent, lastChild.textContent]),
    ),
    charts: all(document, 'figure').map((figure) => all(figure, 'b')[0].textContent),
    /** The cells that are not empty, as `{ 'true>predicted': count }`. */
    matrix() {
      const [head, ...rows] = rowsOf(tables('matrix')[0]);
      const cells = rows.flatMap((row) => row.map((count, at) => [`${row[0]}>${head[at]}`, count]).slice(1));
      return Object.fromEntries(
        cells.filter(([, count]) => count).map(([key, count]) => [key, Number(count.replaceAll(',', ''))]),
      );
    },
    mistakes: all(document, 'article').map((card) => ({
      verdict: card.firstChild.firstChild.textContent,
      place: card.firstChild.lastChild.textContent,
      /** Each as its text, what is true and what was predicted. */
      items: all(card, 'ins').map(({ parentNode }) =>
        Array.from(parentNode.childNodes, (part) => part.textContent),
      ),
    })),
  };
}

export function tally(pairs) {
  const counts = {};
  for (const [truth, guess] of pairs) counts[`${truth}>${guess}`] = (counts[`${truth}>${guess}`] ?? 0) + 1;
  return counts;
}
