const classOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** An object that holds its data in its own keys: no array, Map, Date or the like. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && classOf(value) === 'Object';
}

/** A user's value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return `the bigint ${value}`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return value.length === 0 ? 'an empty array' : 'an array';
  const name = isRecord(value) ? value.constructor?.name : classOf(value);
  return name === undefined || name === 'Object' ? 'an object' : `an object of class ${name}`;
}

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

export function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}
