/** What a job gets beside its request. */
export interface Context<Progress = never> {
  readonly signal: AbortSignal;
  report(progress: Progress): void;
}

export type ToWorker =
  | { readonly id: number; readonly kind: 'start'; readonly job: string; readonly request: unknown }
  | { readonly id: number; readonly kind: 'abort' };

export type FromWorker =
  | { readonly id: number; readonly kind: 'progress' | 'result'; readonly value: unknown }
  | { readonly id: number; readonly kind: 'failure'; readonly message: string };
