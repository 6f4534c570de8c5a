// How the features that users give become the attributes of one table of weights.

/** A dense vector that every site has. Its name is its key in the features, or `''` if it stands alone. */
export interface DenseField {
  readonly name: string;
  readonly width: number;
}

/** One number of a site. The weights are trained on clamp((x − centre) / scale, low, high). */
export interface Column {
  /** The name of a number, or the index of a component among all the dense vectors. */
  readonly key: string | number;
  readonly centre?: number;
  readonly scale: number;
  readonly low?: number;
  readonly high?: number;
  /** The least value of each bin but the first, ascending. Each bin is an attribute. */
  readonly edges?: readonly number[];
  /** Whether a site without it adds nothing. Otherwise it counts as the centre. */
  readonly optional?: boolean;
  /** Whether the attribute `name:present` marks an optional value, or `name:missing` the lack of any other. */
  readonly flagged?: boolean;
  /** Whether training also met words in its place, which are categories. */
  readonly hasWords?: boolean;
  /** Whether its strings are dates, which count in days from 1970. */
  readonly isDate?: boolean;
}

/** Of one table of weights. */
export interface Scales {
  /** The numbers without a column stay as they are. */
  readonly columns?: readonly Column[];
  /** The names whose values are categories, even those that look like numbers. */
  readonly categories?: readonly string[];
}

/** Tells the numbers among features from the categories. */
export interface Fields {
  /** The number that this string stands for, or nothing if it is a category. */
  numberOf(name: string, text: string): number | undefined;
  /** Whether numbers under this name are categories. */
  isCategory(name: string): boolean;
  noteMissing?(name: string): void;
  noteCategories?(names?: readonly string[]): void;
}

/** What a model and its trainer need of a `FeatureWriter`. */
export interface FeatureTable {
  readonly table: number;
  readonly dense: readonly DenseField[] | null;
  readonly isProportional: boolean;
  readonly wideVariance: number | undefined;
  useFields(fields: Fields, isScaled: boolean): void;
  useScales(scales: Scales, isScaled: boolean): void;
}
