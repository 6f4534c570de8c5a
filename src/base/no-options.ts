import { optionError } from '../../bindings/errors';
import { isRecord } from './values';

/** For a reader that takes no options. The index that `map` passes in their place is none. */
export function refuseOptions(reader: string, given: unknown): void {
  const [name] = isRecord(given) ? Object.keys(given) : [];
  if (name !== undefined) throw optionError(`unknown option '${name}'; ${reader} takes none`);
}
