export const count = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

export const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
