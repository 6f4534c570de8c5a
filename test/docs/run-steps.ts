import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import ts from 'typescript';
import type { Step } from './find-steps';

const PRELUDE = `
import { deepStrictEqual } from 'node:assert';
import { execFileSync as __exec } from 'node:child_process';
import { writeFileSync as __write } from 'node:fs';
import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
function __expect(place, actual, expected) {
  try { deepStrictEqual(actual, expected); } catch (cause) { throw new Error(place, { cause }); }
}
async function __import(specifier, names) {
  const module = await import(specifier);
  for (const name of names) if (!(name in module)) throw new Error(specifier + ' does not export ' + name);
  return module;
}`;

const quote = JSON.stringify;

/** An import declaration may not stand inside a block, so it becomes a constant. */
function rewriteImport({ importClause: clause, moduleSpecifier }: ts.ImportDeclaration) {
  if (clause?.isTypeOnly) return '';
  const bindings = clause?.namedBindings;
  const from = moduleSpecifier.getText();
  if (bindings && ts.isNamespaceImport(bindings))
    return `const ${bindings.name.text} = await import(${from});`;
  const pairs = (bindings?.elements ?? [])
    .filter(({ isTypeOnly }) => !isTypeOnly)
    .map(({ propertyName, name }) => [(propertyName ?? name).text, name.text]);
  if (clause?.name) pairs.push(['default', clause.name.text]);
  const pattern = pairs.map((pair) => pair.join(': ')).join(', ');
  return `const { ${pattern} } = await __import(${from}, ${quote(pairs.map(([exported]) => exported))});`;
}

function rewriteScript({ page, line, text }: Step) {
  const source = ts.createSourceFile('block.ts', text, ts.ScriptTarget.Latest, true);
  let rewritten = '';
  let copied = 0;
  const replace = (node: ts.Node, replacement: string, end = node.end) => {
    rewritten += text.slice(copied, node.getStart()) + replacement;
    copied = end;
  };
  const visit = (node: ts.Node) => {
    const claim = /^\s*\/\/ => (.*)/.exec(text.slice(node.end));
    if (ts.isImportDeclaration(node)) {
      replace(node, rewriteImport(node));
    } else if (ts.isExpressionStatement(node) && claim) {
      const place = quote(`${page}:${line + source.getLineAndCharacterOfPosition(node.end).line}`);
      const assertion = `__expect(${place}, ${node.expression.getText()}, ${claim[1]}\n);`;
      replace(node, assertion, node.end + claim[0].length);
    } else {
      node.forEachChild(visit);
    }
  };
  visit(source);
  rewritten += text.slice(copied);
  if (rewritten.includes('// =>')) throw new Error(`${page}:${line}: "// =>" must follow an expression`);
  return rewritten;
}

function toCode(step: Step) {
  if (step.kind === 'script') return rewriteScript(step);
  if (step.kind === 'file') return `__write(${quote(step.name)}, ${quote(step.text)});`;
  return `__exec('bash', ['-euo', 'pipefail', '-c', ${quote(step.text)}]);`;
}

/** Each step is a scope inside the one before it. */
function toModule(steps: Step[]) {
  const nested = steps.map((step) => `{\n${toCode(step)}\n`).join('') + '}'.repeat(steps.length);
  const { outputText, diagnostics } = ts.transpileModule(PRELUDE + nested, {
    compilerOptions: { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ES2022 },
    reportDiagnostics: true,
  });
  if (diagnostics.length > 0)
    throw new Error(ts.flattenDiagnosticMessageText(diagnostics[0].messageText, '\n'));
  return outputText;
}

/** Runs the steps in a scratch folder that links to this package. `errors` is empty unless they failed. */
export function runSteps(steps: Step[]) {
  const folder = mkdtempSync(join(tmpdir(), 'maxmargin-docs-'));
  try {
    const bin = join(folder, 'node_modules/.bin');
    mkdirSync(bin, { recursive: true });
    symlinkSync(process.cwd(), join(folder, 'node_modules/maxmargin'));
    symlinkSync('../maxmargin/dist/cli.js', join(bin, 'maxmargin'));
    writeFileSync(join(folder, 'page.mjs'), toModule(steps));
    // Offline, `npx maxmargin` can only mean the linked package.
    const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, npm_config_offline: 'true' };
    const options = { cwd: folder, env, encoding: 'utf8', timeout: 100_000 } as const;
    const { status, stderr } = spawnSync(process.execPath, ['page.mjs'], options);
    return { status, errors: status === 0 ? '' : stderr };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
