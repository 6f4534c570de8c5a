// What the host provides. The failures throw there, so they never return.

/** `bytes` more were asked for while `bytesInUse` were taken. */
export declare function outOfMemory(bytes: f64, bytesInUse: f64): void;

/** The weights of a model file break the format. */
export declare function malformed(): void;

/** A kernel on histograms met a negative value. `example` is −1 outside training. */
export declare function negativeValue(example: i32, position: i32, value: f32): void;

/** The structure cannot do what was asked. Its codec knows what `reason` and the two figures mean. */
export declare function refuse(reason: i32, example: i32, figure: f64): void;

/** Finds the example's best output, with its loss added if asked. Sends its features, and returns its loss. */
export declare function search(example: i32, addsLoss: bool): f64;

/** Milliseconds. It decides when to hand control back, never a result. */
export declare function now(): f64;
