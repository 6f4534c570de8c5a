const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const LOOKALIKE = /^[+−-]?(\d+(,\d+)+(\.\d+)?(e[+-]?\d+)?|nan|inf|infinity)$|^−\d+(\.\d+)?$/i;

/** A number as programs write it. Unlike `Number`, this takes neither `''` nor `0x1F` nor `Infinity`. */
export const parseDecimal = (text: string): number | undefined =>
  DECIMAL.test(text) ? Number(text) : undefined;

/** Whether text that `parseDecimal` refuses was probably meant as a number: `1,5` or `NaN`. */
export const resemblesNumber = (text: string): boolean => LOOKALIKE.test(text);
