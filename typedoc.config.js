// `npm run api` writes docs/api/ from the doc comments: a page for each entry point in package.json.
import { readFileSync } from 'node:fs';
import { load as shapePages } from './scripts/api-pages.js';

/** @type {Record<string, Record<string, string>>} */
const entries = JSON.parse(readFileSync('package.json', 'utf8')).exports;

/** @type {import('typedoc').TypeDocOptions & import('typedoc-plugin-markdown').PluginOptions & Record<string, unknown>} */
export default {
  name: 'API reference',
  entryPoints: Object.values(entries).flatMap((conditions) => conditions['maxmargin-source'] ?? []),
  out: 'docs/api',
  plugin: ['typedoc-plugin-markdown', 'typedoc-plugin-missing-exports', shapePages],
  theme: 'short',
  router: 'module',
  readme: 'none',
  logLevel: 'Warn',
  // `npm run typecheck` does that.
  skipErrorChecking: true,
  treatWarningsAsErrors: true,

  placeInternalsInOwningModule: true,
  excludeExternals: true,
  disableSources: true,
  sort: ['required-first', 'alphabetical'],
  groupOrder: ['Functions', 'Classes', 'Types', '*'],
  hideBreadcrumbs: true,
  hidePageHeader: true,
  // Headings alone would not tell `graph()` from `Graph`.
  useHTMLAnchors: true,
  anchorPrefix: 'api-',
  useCodeBlocks: true,
  expandObjects: true,
  expandParameters: true,
  parametersFormat: 'none',
  classPropertiesFormat: 'table',
  interfacePropertiesFormat: 'table',
  propertyMembersFormat: 'table',
  typeAliasPropertiesFormat: 'table',
  typeDeclarationFormat: 'table',
  tableColumnSettings: { hideDefaults: true, hideInherited: true, hideModifiers: true, hideOverrides: true },
};
