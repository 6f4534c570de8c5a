// The public types as text that does not depend on which file holds them.
import { resolve } from 'node:path';
import ts from 'typescript';
import { entryPoints } from './entry-points';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { options: given } = ts.parseJsonConfigFileContent(config, ts.sys, '.');
const options = {
  ...given,
  noEmit: false,
  declaration: true,
  emitDeclarationOnly: true,
  removeComments: true,
};
const roots = entryPoints.map(({ file }) => resolve(file));
const isOurs = (file: string) => !file.includes('/node_modules/');

/** The source of every entry point. */
export const source = ts.createProgram(roots, options);
export const sourceFiles = source.getSourceFiles().filter(({ fileName }) => isOurs(fileName));

/** The same program with each of our files replaced by its declarations, in which inferred types are written out. */
function declarationProgram() {
  const host = ts.createCompilerHost(options);
  host.getSourceFile = (name, version) => {
    const file = source.getSourceFile(name);
    if (file === undefined || file.isDeclarationFile || !isOurs(name)) return file;
    let text: string;
    source.emit(file, (_, written) => (text = written), undefined, true);
    return ts.createSourceFile(name, text, version, true);
  };
  return ts.createProgram(roots, options, host);
}

export function describeApi() {
  const program = declarationProgram();
  const checker = program.getTypeChecker();
  const target = (symbol?: ts.Symbol) =>
    symbol && symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const statementsOf = (symbol?: ts.Symbol) =>
    (symbol?.declarations ?? [])
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter((node) => node.parent && ts.isSourceFile(node.parent) && isOurs(node.parent.fileName));

  const reached = new Set<ts.Symbol>();
  const exports = entryPoints.flatMap(({ name, file }) =>
    checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(resolve(file))))
      .map((symbol) => {
        reached.add(target(symbol));
        return `${name} ${target(symbol).flags & ts.SymbolFlags.Value ? 'value' : 'type'} ${symbol.name}`;
      }),
  );

  const reach = (node: ts.Node) => {
    const symbol = ts.isIdentifier(node) ? target(checker.getSymbolAtLocation(node)) : undefined;
    if (statementsOf(symbol).length > 0) reached.add(symbol);
    node.forEachChild(reach);
  };
  // A set's iterator also visits what is added on the way.
  for (const symbol of reached) statementsOf(symbol).forEach(reach);

  const print = (node: ts.Node) =>
    node
      .getText()
      .replace(/^(export )?(declare )?/, '')
      .replace(/import\("[^"]*"\)\./g, '')
      .replace(/^ +(#private|private .*);\n/gm, '');
  const declarations = Array.from(reached, (symbol) => [
    symbol.name,
    statementsOf(symbol).map(print).join('\n'),
  ])
    .sort()
    .map(([, text]) => text);
  return { exports: exports.sort(), declarations };
}

/** The defaults that the source declares: in the table of an option, or where an object of options is taken apart. */
export function declaredDefaults() {
  const checker = source.getTypeChecker();
  const found: string[] = [];
  const show = (node: ts.Node) => {
    const type = checker.getTypeAtLocation(node);
    return type.isLiteral() ? JSON.stringify(type.value) : node.getText();
  };
  const visit = (node: ts.Node) => {
    if (ts.isPropertyAssignment(node) && node.name.getText() === 'default')
      found.push(`${node.parent.parent.name?.getText().replace(/Option$/, '')} = ${show(node.initializer)}`);
    if (ts.isBindingElement(node) && node.initializer && /options\b/i.test(node.parent.parent.getText()))
      found.push(`${(node.propertyName ?? node.name).getText()} = ${show(node.initializer)}`);
    node.forEachChild(visit);
  };
  sourceFiles.forEach(visit);
  return [...new Set(found)].sort();
}
