/** In an n-best list, an output that leaves `parent` by making another `choice` at `position`. */
@unmanaged
@final
export class Detour {
  /** How much less than its parent it scores. */
  loss: f64;
  parent: i32;
  position: i32;
  choice: i32;
}

export const DETOUR_WORDS = 6;
