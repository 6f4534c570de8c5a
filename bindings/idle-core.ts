import { Core } from './core';
import { withoutTrap } from './errors';

/** The memory of an instance never shrinks, so one that does larger jobs than this is left to the collector. */
const MAX_KEPT_WORDS = 1 << 22;
/** Until it is collected it serves again, which saves paying for new pages, unless it or the job is as large as this. */
const MAX_REUSED_BYTES = 1 << 29;

let small: Core | undefined;
/** A WeakRef keeps its target until the event loop turns, so there is no second one until the first is collected. */
let large: WeakRef<Core> | undefined;
let isLargeIdle = false;

/** Lends an instance for a job that needs no model and takes about so many words. */
export function withCore<Result>(words: number, work: (core: Core) => Result): Result {
  const isSmall = words <= MAX_KEPT_WORDS;
  const isLarge = !isSmall && 4 * words < MAX_REUSED_BYTES;
  const held = isLarge && large?.deref();
  const core = (isSmall ? small : isLargeIdle && held) || new Core();
  // An error may stop the core halfway, so only a job that ends well hands it back.
  if (isSmall) small = undefined;
  if (isLarge) isLargeIdle = false;
  try {
    const result = work(core);
    if (isSmall) small = core;
    // Some edge workers have no WeakRef.
    const mayHold = isLarge && (!held || held === core) && 'WeakRef' in globalThis;
    if (mayHold && core.ints().buffer.byteLength < MAX_REUSED_BYTES) {
      large = new WeakRef(core);
      isLargeIdle = true;
    }
    return result;
  } catch (error) {
    throw withoutTrap(error);
  }
}
