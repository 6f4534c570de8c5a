/** Answers a text with a stand-in for a model, and joins the pieces. */
export const answer = (format, text, model, options = {}) =>
  [...format.answer(text, model, options)].join('');

/** The ways in which editors and systems save the same lines. */
export const savedForms = (text) => [
  ['as it is', text],
  ['with CRLF and a byte-order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['with CR', text.replaceAll('\n', '\r')],
  ['with empty lines on top and no final newline', `\n \n${text.trimEnd()}`],
  ['with spaces at the ends of its lines', text.replaceAll('\n', ' \n')],
];
