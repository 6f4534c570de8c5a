// A transform for the AssemblyScript compiler. When it builds for size, it leaves calls even to accessors such
// as an array's `[]`, and those cost time in hot loops. So the smallest functions are inlined beforehand.
// The compiler finds a transform of asconfig.json only if it is in the same folder.
import { Transform } from 'assemblyscript/transform';

/** In nodes of the syntax tree. */
const LARGEST_INLINED = 12;

export default class InlineSmall extends Transform {
  /**
   * @override
   * @param {Parameters<NonNullable<Transform['afterCompile']>>[0]} module
   * @returns {void}
   */
  afterCompile(module) {
    // Binaryen's settings are global, and may be left from an earlier compilation.
    this.binaryen.setShrinkLevel(1);
    this.binaryen.setAlwaysInlineMaxSize(LARGEST_INLINED);
    this.binaryen.setOneCallerInlineMaxSize(0);
    module.runPasses(['inlining']);
  }
}
