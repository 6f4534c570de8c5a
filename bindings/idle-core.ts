import { Core } from './core';
import { withoutTrap } from './errors';

/** The memory of an instance never shrinks, so one that did a larger job than this is let go. */
const MAX_KEPT_WORDS = 1 << 22;

let idle: Core | undefined;

/** Lends an instance for a job that needs no model and takes about so many words. */
export function withCore<Result>(words: number, work: (core: Core) => Result): Result {
  const core = idle ?? new Core();
  // An error may stop the core halfway, so only a job that ends well hands it back.
  idle = undefined;
  try {
    const result = work(core);
    if (words <= MAX_KEPT_WORDS) idle = core;
    return result;
  } catch (error) {
    throw withoutTrap(error);
  }
}
