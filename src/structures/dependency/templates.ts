// The templates of a dependency model. One is a list of atoms such as `h-1.c1`: a field of the word at an offset
// from the head (h), the dependent (d) or a third word (x). It always sees the direction, and the distance if it
// lists `distance`. A model saves its templates, so what the names here mean can never change.

import { ArcGroup } from '../../../bindings/exports';
import type { PacketWriter } from '../../../bindings/packet';
import { isRecord } from '../../base/values';
import { applyField } from '../../text/templates';
import type { TextForm } from '../../text/text-form';

export type Group = keyof typeof ArcGroup;
export const GROUPS = Object.keys(ArcGroup) as Group[];

export interface FeatureSet {
  /** The fields that atoms may name. `between` runs over the distinct values of the first. */
  readonly fields: readonly string[];
  readonly templates: Readonly<Record<Group, readonly string[]>>;
  /** The value of every attribute. */
  readonly value: number;
}

/** The ids of values that are no text: one that training never saw, and those beyond the ends and at the root. */
export const MARKS = ['(unknown)', '(outside)', '(root)'];

const FIELD = /^(?:word|shape|(prefix|suffix)([1-9])|c([1-9]\d*))$/;
const ATOM = /^([hdx])([+-][12])?\.(\w+)$/;
const ROLES = 'hdx';
const MAX_TEMPLATES = 4000;
const MAX_ATOMS = 8;

const DISTANCES = ['', '1', '2', '3', '4', '5', '6-7', '8-10', '11-15', '16+'];
const SIDES = ['right', 'left', 'root'];

export interface FieldReader {
  readonly column: number;
  /** The cell is already in this form. */
  read(cell: string, form: TextForm): string;
}

/** `word` and the affixes are in lower case, and `c1` is column 1 as it is. */
export function fieldReader(name: string): FieldReader {
  const [, affix, size, column = 0] = FIELD.exec(name) ?? [];
  const field = { column: Number(column), transform: (affix ?? 'shape') as 'shape', size: Number(size) };
  if (field.column > 0) return { column: field.column, read: (cell) => cell };
  if (name === 'word') return { column: 0, read: (cell, form) => form.lower(cell) };
  return { column: 0, read: (cell, form) => applyField(field, affix ? form.lower(cell) : cell, form) };
}

const atomsOf = (template: string): string[] =>
  template.split(' ').filter((atom) => atom !== 'distance' && atom !== '');

/** Writes the templates as assembly/structures/dependency/arc-templates.ts reads them. */
export function writeTemplates(packet: PacketWriter, { fields, templates }: FeatureSet): void {
  packet.int(fields.length);
  for (const group of GROUPS) {
    packet.int(templates[group].length);
    for (const template of templates[group]) {
      const atoms = atomsOf(template);
      packet.ints([Number(template.split(' ').includes('distance')), atoms.length]);
      for (const atom of atoms) {
        const [, role, offset = 0, field] = ATOM.exec(atom) ?? [];
        packet.ints([ROLES.indexOf(role), Number(offset), fields.indexOf(field)]);
      }
    }
  }
}

/** Spells out the core's keys, such as `head.c1=VERB dependent.word=dog left`. */
export function keyNamer({ templates }: FeatureSet, values: readonly string[]): (key: string) => string {
  const all = GROUPS.flatMap((group) => templates[group].map((template) => ({ group, template })));
  return (key) => {
    const { group, template } = all[key.charCodeAt(0)] ?? { group: 'arc', template: '' };
    const geometry = key.charCodeAt(1);
    const atoms = atomsOf(template).map((atom, i) => {
      const id = key.charCodeAt(2 * i + 2) + 0x10000 * key.charCodeAt(2 * i + 3);
      const role = atom[0] === 'x' ? group : atom[0] === 'h' ? 'head' : 'dependent';
      return `${role}${atom.slice(1)}=${MARKS[id] ?? values[id - MARKS.length]}`;
    });
    const isPair = group === 'sibling' || group === 'grandparent';
    const side = isPair
      ? `${SIDES[geometry & 1]} ${group}:${SIDES[(geometry >> 1) & 1]}`
      : SIDES[geometry & 3];
    const distance = geometry > 3 ? [`distance=${DISTANCES[geometry >> 2]}`] : [];
    return [...atoms, side, ...distance].join(' ');
  };
}

export const areStrings = (list: unknown): list is string[] =>
  Array.isArray(list) && list.every((item) => typeof item === 'string');

/** For what a model file says. */
export function isFeatureSet(given: unknown, columns: number): given is FeatureSet {
  if (!isRecord(given) || Object.keys(given).length !== 3) return false;
  const { fields, templates, value } = given;
  if (!areStrings(fields) || !isRecord(templates) || typeof value !== 'number') return false;
  const isAtom = (atom: string): boolean => fields.includes(ATOM.exec(atom)?.[3] as string);
  const isTemplate = (text: string): boolean =>
    atomsOf(text).length <= MAX_ATOMS && atomsOf(text).every(isAtom);
  const groups = GROUPS.map((group) => templates[group]);
  return (
    value > 0 &&
    value <= 1 &&
    fields.length > 0 &&
    fields.length <= MAX_TEMPLATES &&
    fields.every((name) => FIELD.test(name) && fieldReader(name).column < columns) &&
    Object.keys(templates).length === GROUPS.length &&
    groups.every((group) => areStrings(group) && group.every(isTemplate)) &&
    groups.flat().length <= MAX_TEMPLATES
  );
}
