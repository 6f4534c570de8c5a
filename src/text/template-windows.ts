// Templates in the form that assembly/features/text/templates.ts reads.
import type { PacketWriter } from '../../bindings/packet';
import type { Field, Template } from './templates';

/** The groups of templates, by the site that they fill. */
export const [NODE_GROUP, SHARED_GROUP, STEP_GROUP] = [0, 1, 2];

/** The groups of the caseless weights come after those, in the same order. */
export const CASELESS_GROUPS = 3;

/** The attributes of the caseless weights start with this. Saved models rely on it. */
const CASELESS = 'caseless:';

export const groupOf = ({ kind, macros }: Template): number =>
  kind === 'U' ? NODE_GROUP : macros.length === 0 ? SHARED_GROUP : STEP_GROUP;

/** A column that templates use, and the fields that they work out from its cell. */
export interface Column {
  readonly index: number;
  readonly fields: readonly Field[];
}

const fieldKey = ({ column, transform, size }: Field): string => `${column} ${transform} ${size}`;

export function columnsOf(templates: readonly Template[]): Column[] {
  const macros = templates.flatMap((template) => template.macros);
  const fields = [...new Map(macros.map((macro) => [fieldKey(macro), macro])).values()];
  return [...new Set(fields.map(({ column }) => column))].map((index) => ({
    index,
    fields: fields.filter(({ column }) => column === index),
  }));
}

/** Templates that read the same fields, but for a shift. */
interface Window {
  /** Pairs of a row, counted from the first macro's, and a field. */
  readonly cells: readonly number[];
  readonly members: { index: number; shift: number; literals: readonly string[] }[];
}

function windowsOf(templates: readonly Template[], fieldKeys: readonly string[]): Window[] {
  const windows = new Map<string, Window>();
  for (const [index, { macros, literals }] of templates.entries()) {
    const shift = macros[0]?.offset ?? 0;
    const cells = macros.flatMap((macro) => [macro.offset - shift, fieldKeys.indexOf(fieldKey(macro))]);
    const window = windows.get(String(cells)) ?? { cells, members: [] };
    window.members.push({ index, shift, literals });
    windows.set(String(cells), window);
  }
  return [...windows.values()];
}

export function writeTemplates(
  packet: PacketWriter,
  templates: readonly Template[],
  columns: readonly Column[],
  hasCaseless: boolean,
): void {
  // The core holds each cell as it was given before its fields. Even `%x` reads a field, which has the model's form.
  const fieldKeys = columns.flatMap(({ fields }) => ['', ...fields.map(fieldKey)]);
  const groups = (hasCaseless ? ['', CASELESS] : ['']).flatMap((prefix) =>
    [NODE_GROUP, SHARED_GROUP, STEP_GROUP].map((group) => ({ group, prefix })),
  );
  packet.ints([columns.length, ...columns.map(({ fields }) => fields.length), groups.length]);
  for (const { group, prefix } of groups) {
    const windows = windowsOf(
      templates.filter((template) => groupOf(template) === group),
      fieldKeys,
    );
    packet.int(windows.length);
    for (const { cells, members } of windows) {
      packet.ints([cells.length / 2, ...cells, members.length]);
      for (const { index, shift, literals } of members.sort((a, b) => a.shift - b.shift)) {
        packet.ints([index, shift]);
        for (const [at, literal] of literals.entries()) packet.text(at === 0 ? prefix : '', literal);
      }
    }
  }
}
