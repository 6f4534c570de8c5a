import { lowerCase, normalForm } from './normal-form';

/** How a model spells text before it makes attributes of it. */
export interface TextForm {
  /** What its schema records. */
  readonly saved: { readonly normalForm?: true };
  normal(text: string): string;
  /** Of a text that `normal` gave. */
  lower(text: string): string;
}

export const NORMAL: TextForm = { saved: { normalForm: true }, normal: normalForm, lower: lowerCase };

const AS_GIVEN: TextForm = { saved: {}, normal: (text) => text, lower: (text) => text.toLowerCase() };

/** A new model, which has no schema yet, takes the normal form. Imported models and those of 0.2 do not. */
export const textFormOf = (schema: { readonly normalForm?: boolean } | null): TextForm =>
  schema === null || schema.normalForm ? NORMAL : AS_GIVEN;
