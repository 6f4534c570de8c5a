// A model as plain data, which can be changed, sent to a worker or written; docs/model-files.md has the layout.

import { textEncode } from '@borewit/text-codec';
import { withCore } from '../../../bindings/idle-core';
import type { Definition, Sections } from '../../structures/contract';
import { structureOf } from '../../structures/structure';
import { checkFrame, MAGIC, PREAMBLE_BYTES, readFrame, STRIPE_BYTES, VERSION } from './frame';
import { type DefinitionOf, type Header, tableName } from './header';

export interface ModelFile {
  /** Its schema has the sections that are no tables of weights. */
  readonly header: Header;
  /** One for each table of weights, and then a kernel's two. */
  readonly sections: readonly Uint8Array[];
}

/** Restores what a file loses on its way to or from a worker. */
export const withDefinition = ({ header, sections }: ModelFile, definition: Definition): ModelFile => ({
  header: { ...header, structure: structureOf(definition, header.structure.options) },
  sections,
});

/** The header as a file has it, and all the sections by their names. */
export function splitFile({ header, sections }: ModelFile): { header: Header; sections: Sections } {
  const { sections: others, ...schema } = header.schema;
  const tables = sections.map((section, table) => [tableName(table), section]);
  return { header: { ...header, schema }, sections: { ...Object.fromEntries(tables), ...others } };
}

/** The inverse of `splitFile`. */
export function joinFile(header: Header, named: Sections): ModelFile {
  const others = { ...named };
  const sections: Uint8Array[] = [];
  for (let name = tableName(0); name in others; name = tableName(sections.length)) {
    sections.push(others[name]);
    delete others[name];
  }
  const schema = Object.keys(others).length > 0 ? { ...header.schema, sections: others } : header.schema;
  return { header: { ...header, schema }, sections };
}

/** All of the file but its checksum and its sections, which come between the head and the padding. */
function frameOf(file: ModelFile): { head: Uint8Array; sections: Uint8Array[]; length: number } {
  const { header, sections } = splitFile(file);
  const lengths = Object.entries(sections).map(([name, { length }]) => [name, length] as const);
  const head = textEncode(JSON.stringify({ ...header, sections: Object.fromEntries(lengths) }));
  const used = lengths.reduce((sum, [, length]) => sum + length, PREAMBLE_BYTES + head.length);
  return {
    head,
    sections: Object.values(sections),
    length: STRIPE_BYTES * Math.ceil(used / STRIPE_BYTES) + 4,
  };
}

/** The length of what `writeModelFile` gives. */
export const sizeOfFile = (file: ModelFile): number => frameOf(file).length;

export function writeModelFile(file: ModelFile): Uint8Array<ArrayBuffer> {
  const { head, sections, length } = frameOf(file);
  const bytes = new Uint8Array(length);
  const view = new DataView(bytes.buffer);
  for (const [index, word] of [MAGIC, VERSION, length, head.length].entries())
    view.setInt32(4 * index, word, true);
  let at = PREAMBLE_BYTES;
  for (const part of [head, ...sections]) {
    bytes.set(part, at);
    at += part.length;
  }
  const checksum = withCore(length / 4, (core) => core.sendBytes(bytes).checksum(length - 4));
  view.setInt32(length - 4, checksum, true);
  return bytes;
}

/** Of format 2. The sections are views of a copy of the bytes. */
export function readModelFile(source: unknown, definitionOf: DefinitionOf<Definition>): ModelFile {
  const bytes = new Uint8Array(checkFrame(source));
  const { header, sections } = withCore(bytes.length / 4, (core) => readFrame(bytes, core, definitionOf));
  return joinFile(header, sections);
}
