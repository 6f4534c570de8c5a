// Turns a model file of format 1 into one of format 2; docs/model-files.md has both layouts.

import { textDecode } from '@borewit/text-codec';
import crc32 from 'crc/calculators/crc32';
import { Core } from '../../bindings/core';
import { isRecord } from '../base/values';
import type { Definition, Sections } from '../structures/contract';
import { ARC_STATES, PRUNER_SECTIONS } from '../structures/dependency/details';
import { denseWidth } from '../structures/shared/features/dense';
import { joinFile, type ModelFile } from './file/container';
import { damaged, readingHeader, wordAt } from './file/frame';
import { checkHeader, type DefinitionOf, shapesOf, tableName } from './file/header';
import { Session } from './session';

const FIRST_BLOCK = 12;
const NO_TEMPLATES = -1;

function readBlocks(bytes: Uint8Array): Uint8Array[] {
  const end = bytes.length - 4;
  if ((crc32(bytes.subarray(0, end)) | 0) !== wordAt(bytes, end)) damaged('its checksum does not match');
  const blocks: Uint8Array[] = [];
  for (let at = FIRST_BLOCK; at < end; ) {
    const next = at + 4 + (wordAt(bytes, at) >>> 0);
    if (next > end) damaged(`the block at byte ${at} runs past the end`);
    blocks.push(bytes.subarray(at + 4, next));
    at = next;
  }
  return blocks;
}

/** A table's index, if templates may fill it; its lines, its columns, and its dense components. */
type Shape = [table: number, height: number, columns: number, denseWidth: number];

function migrateSection(core: Core, section: Uint8Array, shape: Shape): Uint8Array {
  core.sendBytes(section).migrateSection(...shape, section.length);
  return core.bytes();
}

/** A second-order parser had its pruner's sections in the header, in base 64. Takes them out. */
function takePruner(json: { schema?: { details?: { pruner?: unknown } } }): Sections {
  const pruner = json?.schema?.details?.pruner;
  if (!isRecord(pruner)) return {};
  const core = new Core();
  const entries = [1, ARC_STATES.length].map((columns, table) => {
    const text = atob((pruner.sections as string[])[table]);
    const section = Uint8Array.from(text, (character) => character.charCodeAt(0));
    return [PRUNER_SECTIONS[table], migrateSection(core, section, [NO_TEMPLATES, 1, columns, 0])];
  });
  Reflect.deleteProperty(pruner, 'sections');
  return Object.fromEntries(entries);
}

export function migrate(bytes: Uint8Array, definitionOf: DefinitionOf<Definition>): ModelFile {
  const [head, ...blocks] = readBlocks(bytes);
  const { header } = readingHeader(() => {
    const json = JSON.parse(textDecode(new Uint8Array(head)));
    const others = takePruner(json);
    const tables = Object.fromEntries(blocks.map((block, table) => [tableName(table), block]));
    return joinFile(checkHeader(json, { ...tables, ...others }, definitionOf), others);
  });
  if (blocks.length === 0) return { header, sections: [] };
  const shapes = shapesOf(header).map(
    ({ labels, previous, dense }, table): Shape => [
      table,
      previous?.length ?? 1,
      labels.length,
      denseWidth(dense),
    ],
  );
  const [[, , labelCount, width]] = shapes;
  const { supportVectors: count } = header;
  if (count !== undefined) shapes.push([NO_TEMPLATES, 1, count, width], [NO_TEMPLATES, 1, labelCount, count]);
  const core = new Core();
  // A codec hands its templates to the core.
  if (header.schema.resolved.templates !== undefined) new Session(core, header);
  return { header, sections: blocks.map((block, table) => migrateSection(core, block, shapes[table])) };
}
