// A transform for the AssemblyScript compiler. When it builds for size, it leaves calls even to accessors, and those
// cost time in hot loops. So a method that only returns an expression is inlined, unless it is overridden, and so
// are the smallest functions of all, such as an array's `[]`. Longer methods ask for it with `@inline`.
// The compiler finds a transform of asconfig.json only if it is in the same folder.
import {
  BlockStatement,
  ClassDeclaration,
  DecoratorKind,
  MethodDeclaration,
  Node,
  ReturnStatement,
} from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

/** In nodes of the syntax tree. */
const LARGEST_INLINED = 12;

/** @type {(classes: ClassDeclaration[]) => MethodDeclaration[]} */
const methodsOf = (classes) =>
  classes.flatMap(({ members }) => members.filter((member) => member instanceof MethodDeclaration));

/** @type {(classes: ClassDeclaration[]) => Set<string>} */
const methodNamesOf = (classes) => new Set(methodsOf(classes).map(({ name }) => name.text));

/** @type {(base: ClassDeclaration, classes: ClassDeclaration[]) => ClassDeclaration[]} */
const descendantsOf = (base, classes) =>
  classes
    .filter(({ extendsType }) => extendsType?.name.identifier.text === base.name.text)
    .flatMap((child) => [child, ...descendantsOf(child, classes)]);

export default class InlineSmall extends Transform {
  /**
   * @override
   * @param {import('assemblyscript').Parser} parser
   * @returns {void}
   */
  afterParse({ sources }) {
    const classes = sources
      .filter(({ isLibrary }) => !isLibrary)
      .flatMap(({ statements }) => statements.filter((statement) => statement instanceof ClassDeclaration));
    for (const owner of classes) {
      const overridden = methodNamesOf(descendantsOf(owner, classes));
      for (const method of methodsOf([owner])) {
        const { body, name, range } = method;
        const isMarked = method.decorators?.some(
          ({ decoratorKind }) => decoratorKind === DecoratorKind.Inline,
        );
        if (isMarked || overridden.has(name.text)) continue;
        if (!(body instanceof BlockStatement && body.statements[0] instanceof ReturnStatement)) continue;
        const inline = Node.createDecorator(Node.createIdentifierExpression('inline', range), null, range);
        method.decorators = [...(method.decorators ?? []), inline];
      }
    }
  }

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
