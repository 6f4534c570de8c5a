import { optionError } from '../../../bindings/errors';
import { articleOf } from '../../base/values';
import { columns } from '../../formats/columns/index';
import { csv } from '../../formats/csv';
import { isTable } from '../../formats/csv/tab-separated';
import type { DataLayout, Format } from '../../formats/format';
import { formatOfFile, formats, holds } from '../../formats/table';
import { nameOf, STANDARD_INPUT } from '../files/read-files';

/** All that may tell the format of a file. `text` may be only its start. */
interface Clues {
  readonly path: string;
  readonly text: string;
  /** The value of `--format`. */
  readonly named?: string;
  readonly kind?: string;
  readonly layout?: DataLayout;
}

const TAB_SEPARATED = /\.(tsv|tab)(\.gz)?$/i;

/**
 * Where the name does not tell, the content may. Otherwise standard input is `columns` if that suits the structure, or
 * else of the format that the model was trained from, or else of the first that suits.
 */
function guess({ path, text, kind, layout }: Clues, suited: readonly Format[]): Format {
  const byName = formatOfFile(path);
  if (byName !== columns) return byName;
  const byContent = suited.find((format) => format.recognizes?.(text));
  if (byContent !== undefined) return byContent;
  if (TAB_SEPARATED.test(path))
    return (kind === undefined ? isTable(text) : !suited.includes(columns)) ? csv : columns;
  if (path !== STANDARD_INPUT) return columns;
  return suited.find((format) => format === columns || format.name === layout?.format) ?? suited[0];
}

export function formatOf(clues: Clues): Format {
  const { path, named, kind } = clues;
  const suited = formats.filter((format) => kind === undefined || holds(format, kind));
  const format = formats.find(({ name }) => name === named) ?? guess(clues, suited);
  if (kind === undefined || suited.includes(format)) return format;
  throw optionError(
    `${nameOf(path)} is taken for ${format.name}, a format that cannot hold the data of ${articleOf(kind)} ${kind}; ` +
      `use --format ${suited.map(({ name }) => name).join(' or ')}`,
  );
}
