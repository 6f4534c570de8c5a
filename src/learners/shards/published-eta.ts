import type { Core } from '../../../bindings/core';
import type { Run, Shared } from '../../model/executor';

/** η is published whole again once the changes since it last was take so many times its bytes, or are so many. */
const CHANGES_PER_WHOLE = 4;
const MOST_CHANGES = 64;

/**
 * The coordinator's η as shared values. A replica that is up to date fetches only the last, and a new one all.
 * A change holds new values and not differences, so both end with the same bits.
 */
export class PublishedEta {
  keys: readonly Shared<Uint8Array>[] = [];
  #room = 0;

  constructor(
    private readonly run: Run,
    private readonly core: Core,
  ) {}

  /** No round may be under way. */
  update(isWhole = this.#room <= 0 || this.keys.length > MOST_CHANGES): void {
    this.core.call.publishEta(isWhole);
    const bytes = this.core.bytes();
    if (isWhole) for (const key of this.keys) this.run.release(key);
    this.keys = [...(isWhole ? [] : this.keys), this.run.share(bytes)];
    this.#room = isWhole ? CHANGES_PER_WHOLE * bytes.length : this.#room - bytes.length;
  }
}
