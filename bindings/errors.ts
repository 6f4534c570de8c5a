/** C0, DEL, C1 and the marks that reorder text, but no tab or line end. */
const CONTROLS = /(?!\r\n)[^\t\n -~\xa0-\uffff]|[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;

/** Spells out what would steer a terminal. The escapes are JSON's, so JSON text keeps its values. */
export const escapeControls = (text: string): string =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The base of every error that this package throws. */
export class MaxMarginError extends Error {
  override readonly name: string = 'MaxMarginError';
  /** `'input'`, `'option'`, `'model'`, `'limit'` or `'executor'`; `'internal'` marks a bug in this package. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    // Messages quote data, and end up in terminals and logs.
    super(escapeControls(message), options);
    this.code = code;
  }

  // A structure or a model may come from the package's other module format, and then throws that one's classes.
  static {
    const brand = Symbol.for('maxmargin error');
    function isInstance(this: unknown, error: Error): boolean {
      if (Function.prototype[Symbol.hasInstance].call(this, error)) return true;
      const classes: Record<string, unknown> = { InputError, ModelError, LimitError };
      return brand in Object(error) && (this === MaxMarginError || this === classes[error.name]);
    }
    Object.defineProperty(MaxMarginError.prototype, brand, { value: true });
    Object.defineProperty(MaxMarginError, Symbol.hasInstance, { value: isInstance });
  }
}

/** Where bad input was found. Indices count from 0 and lines from 1. */
export interface Place {
  /** The name that the reader was given as `file`. */
  readonly file?: string;
  /** The line of a data file, or of templates. */
  readonly line?: number;
  /** The index of the example among those given. */
  readonly example?: number;
  /** The index of the token or node within its example. */
  readonly position?: number;
}

function describePlace({ file, line, example, position }: Place): string {
  const parts = Object.entries({ line, example, position })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name} ${value}`);
  return (file === undefined ? parts : [file, ...parts]).join(', ');
}

/** Data (code `'input'`) or an option (code `'option'`) that cannot be used. */
export class InputError extends MaxMarginError {
  override readonly name: string = 'InputError';
  /** The message without the place. */
  readonly reason: string;
  /** Where the fault is, as far as that is known. */
  readonly place: Place;

  constructor(reason: string, place: Place = {}, code: 'input' | 'option' = 'input') {
    const where = describePlace(place);
    super(code, where === '' ? reason : `${where}: ${reason}`);
    this.reason = escapeControls(reason);
    this.place = place;
  }
}

/** A model file that is damaged, too new or of another kind, or a model that cannot do what was asked. */
export class ModelError extends MaxMarginError {
  override readonly name: string = 'ModelError';

  constructor(message: string) {
    super('model', message);
  }
}

/** A job past one of the stated limits. */
export class LimitError extends MaxMarginError {
  override readonly name: string = 'LimitError';

  constructor(message: string) {
    super('limit', message);
  }
}

export const optionError = (reason: string): InputError => new InputError(reason, {}, 'option');

const usersErrors = new WeakSet<Error>();

/** Notes that a user's callback threw this, so that it reaches the caller as it is, whatever its class. */
export function markAsUsers(error: unknown): unknown {
  if (error instanceof Error) usersErrors.add(error);
  return error;
}

export const isUsers = (error: Error): boolean => usersErrors.has(error);

/** Adds to an InputError what its thrower could not know about the place; any other error passes unchanged. */
export function locate(error: unknown, place: Place): unknown {
  if (!(error instanceof InputError) || error.code === 'option' || isUsers(error)) return error;
  return new InputError(error.reason, { ...place, ...error.place });
}

/** Turns a trap into a typed error; any other error passes unchanged. */
export function withoutTrap(error: unknown): unknown {
  if (!(error instanceof WebAssembly.RuntimeError) || isUsers(error)) return error;
  // The only `unreachable` in the core is the allocator's, for when the host refuses to grow the memory.
  if (/unreachable/i.test(error.message)) {
    return new LimitError(
      'the runtime ran out of memory; drop rare attributes with minCount, or use less data',
    );
  }
  return new MaxMarginError('internal', `a bug in maxmargin: ${error.message}`, { cause: error });
}
