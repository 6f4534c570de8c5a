import { ReplyStream, textOf } from '../../src/formats/shared/stream';

/** Answers a text, or its chunks, with a stand-in for a model, and joins the pieces. */
export function answer(format, text, model, options = {}) {
  const stream = new ReplyStream(format, model, options);
  for (const chunk of [text].flat()) stream.add(chunk);
  stream.end();
  return stream.replies.map((reply) => textOf(reply, model)).join('');
}

/** The ways in which editors and systems save the same lines. */
export const savedForms = (text) => [
  ['as it is', text],
  ['with CRLF and a byte-order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['with CR', text.replaceAll('\n', '\r')],
  ['with empty lines on top and no final newline', `\n \n${text.trimEnd()}`],
  ['with spaces at the ends of its lines', text.replaceAll('\n', ' \n')],
];
