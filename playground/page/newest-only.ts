/**
 * Gives a function that asks for `work` to be done on the present state. Asking again aborts the run under way,
 * and one new run follows when that has ended, however often it was asked. An aborted run's failure is dropped.
 */
export function newestOnly(work: (signal: AbortSignal) => Promise<void>): () => Promise<void> {
  let newest = new AbortController();
  let ended: Promise<unknown> = Promise.resolve();
  return () => {
    newest.abort();
    newest = new AbortController();
    const { signal } = newest;
    const run = ended
      .then(() => (signal.aborted ? undefined : work(signal)))
      .catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
    ended = Promise.allSettled([run]);
    return run;
  };
}
