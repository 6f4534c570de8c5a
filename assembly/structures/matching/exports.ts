import { packet } from '../../io';
import { Ints } from '../../numeric/vector';
import { examples } from '../../predict/predictor';
import { structure, useStructure } from '../structure';
import { MatchingDecoder } from './decoder';
import { Matching } from './matching';

export { Role } from './matching';

const ends = new Ints();

export function setMatching(): void {
  useStructure(new Matching(new MatchingDecoder(examples, ends)));
}

/** In pairs. It comes after `setTargets`. */
export function largestComponent(): i32 {
  return changetype<Matching>(structure).largestComponent;
}

/** Reads the left and the right item of each of the last `count` sites. */
export function addPairEnds(count: i32): void {
  ends.length = 2 * (examples.siteCount - count);
  ends.append(packet.take(2 * count), 2 * count);
}
