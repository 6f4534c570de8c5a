// Writes the TypeScript side of what an entry file of the core exports: a `Calls` interface for its functions, and a
// value for each enum and integer constant. Those values are then taken out of the module, which is quicker to
// instantiate with fewer exports.
import { writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { FunctionPrototype } from 'assemblyscript';
import { Transform } from 'assemblyscript/transform';

/** @typedef {import('assemblyscript').File} File */
/** @typedef {Parameters<NonNullable<Transform['afterCompile']>>[0]} Module */

/** @type {(name: string) => string} */
const kebabCase = (name) => name.replace(/\B[A-Z]/g, '-$&').toLowerCase();

/** @type {(file: File) => [string, unknown][]} */
const exportsOf = (file) => [...(file.exports ?? []), ...(file.exportsStar ?? []).flatMap(exportsOf)];

/**
 * WebAssembly takes a boolean for a `bool`, but returns a number.
 * @param {string} name
 * @param {FunctionPrototype} prototype
 * @returns {string}
 */
function declareFunction(name, { functionTypeNode, declaration: { range } }) {
  const before = range.source.text.slice(0, range.start).trimEnd();
  const comment = before.endsWith('*/') ? `${before.slice(before.lastIndexOf('/**'))}\n` : '';
  const parameters = functionTypeNode.parameters.map(
    ({ name, type }) => `${name.text}: ${type.range.toString() === 'bool' ? 'boolean' : 'number'}`,
  );
  const result = functionTypeNode.returnType.range.toString() === 'void' ? 'void' : 'number';
  return `${comment}${name}(${parameters.join(', ')}): ${result};`;
}

export default class CoreExports extends Transform {
  /**
   * @override
   * @param {Module} module
   * @returns {void}
   */
  afterCompile(module) {
    const [[path, file]] = [...this.program.filesByName].filter(([name]) =>
      name.startsWith('assembly/entries/'),
    );
    const functions = exportsOf(file).flatMap(([name, element]) =>
      element instanceof FunctionPrototype ? [declareFunction(name, element)] : [],
    );
    const constants = Object.entries(this.takeConstants(module)).map(
      ([name, value]) => `export const ${name} = ${JSON.stringify(value)} as const;`,
    );
    const lines = [`// Generated from ${path}.ts.`, ...constants];
    writeFileSync(
      `build/${basename(path)}-exports.ts`,
      [...lines, 'export interface Calls {', ...functions, '}', ''].join('\n'),
    );
  }

  /**
   * The member `Method.MinCut` of an enum becomes `Method['min-cut']`, as users spell it in options.
   * @param {Module} module
   * @returns {Record<string, number | Record<string, number>>}
   */
  takeConstants(module) {
    const { binaryen } = this;
    /** @type {Record<string, number | Record<string, number>>} */
    const constants = {};
    const all = Array.from({ length: module.getNumExports() }, (_, index) =>
      binaryen.getExportInfo(module.getExportByIndex(index)),
    );
    for (const { name, value: global } of all.filter(({ kind }) => kind === binaryen.ExternalGlobal)) {
      const { init } = binaryen.getGlobalInfo(module.getGlobal(global));
      const { value } = /** @type {{ value?: number }} */ (binaryen.getExpressionInfo(init));
      const [owner, member] = name.split('.');
      constants[owner] = member
        ? Object.assign(constants[owner] ?? {}, { [kebabCase(member)]: Number(value) })
        : Number(value);
      module.removeExport(name);
    }
    return constants;
  }
}
