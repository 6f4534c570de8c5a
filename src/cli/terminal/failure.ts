export const EXIT = { done: 0, badInput: 1, badUsage: 2 } as const;

/** The cause of a failed system call, without the code, call and path that Node puts around it. */
export function causeOf(error: unknown): string {
  const { message } = error as Error;
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
