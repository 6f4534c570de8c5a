// A TypeDoc plugin that keeps the API reference short: nothing that a signature or a parent type says is said again.
// It also fails the run where a function or type has no doc comment of its own.
import { Comment, CommentTag, Converter, ReflectionKind } from 'typedoc';
import { MarkdownPageEvent, MarkdownTheme } from 'typedoc-plugin-markdown';

/** @import { Application, DeclarationReflection, ProjectReflection, Reflection } from 'typedoc' */
/** @import { MarkdownThemeContext } from 'typedoc-plugin-markdown' */

const NOT_EXPORTED = 'Types that are reached but not exported';
/** Ahead of the plugin that adds those types. */
const FIRST = 2e9;

/**
 * @param {Reflection} module
 * @returns {string}
 */
const importNameOf = ({ name }) => (name === 'index' ? 'maxmargin' : `maxmargin/${name}`);

/**
 * The members of the object literals in `A & { … }`, such as the methods that a structure adds.
 * @param {DeclarationReflection} property
 * @returns {DeclarationReflection[]}
 */
const addedMembersOf = ({ type }) =>
  (type?.type === 'intersection' ? type.types : []).flatMap((part) =>
    part.type === 'reflection' ? (part.declaration.children ?? []) : [],
  );

/**
 * @param {ProjectReflection} project
 * @param {MarkdownThemeContext} context
 * @returns {string}
 */
function contentsOf({ name, children = [] }, context) {
  const modules = children.toSorted((a, b) => (importNameOf(a) < importNameOf(b) ? -1 : 1));
  const rows = modules.map((module) => {
    const values = module.getChildrenByKind(ReflectionKind.Function | ReflectionKind.Class);
    const links = values.map((value) => `[\`${value.name}\`](${context.urlTo(value)})`);
    return `| [\`${importNameOf(module)}\`](${context.urlTo(module)}) | ${links.join(', ')} |`;
  });
  const table = ['| import | functions and classes |', '| --- | --- |', ...rows].join('\n');
  return `# ${name}\n\n\`npm run api\` writes these pages from the doc comments.\n\n${table}`;
}

class ShortTheme extends MarkdownTheme {
  /**
   * @override
   * @param {MarkdownPageEvent<Reflection>} page
   * @returns {MarkdownThemeContext}
   */
  getRenderContext(page) {
    const context = super.getRenderContext(page);
    const { partials } = context;
    const { memberWithGroups } = partials;
    const { model: subject } = page;
    if (subject.isProject()) context.templates.reflection = () => contentsOf(subject, context);
    partials.signatureReturns = partials.inheritance = partials.hierarchy = () => '';
    partials.pageTitle = () => `\`${importNameOf(subject)}\``;
    // The most general overload has to come last in the source, and is the one to read first.
    partials.signatures = ({ signatures = [] }, options) =>
      signatures
        .toReversed()
        .map((signature) => partials.signature(signature, options))
        .join('\n\n');
    partials.memberWithGroups = (model, options) => {
      const parameters = model.typeParameters?.map(({ name }) => `\`${name}\``).join(', ');
      const parents = model.extendedTypes?.map((type) => partials.someType(type)).join(', ');
      const added = (model.children ?? []).filter(({ name }) => name === 'methods').flatMap(addedMembersOf);
      return [
        `${parameters ? `Generic in ${parameters}. ` : ''}${parents ? `Extends ${parents}.` : ''}`,
        memberWithGroups(model, options),
        ...added.map((member) => partials.member(member, options)),
      ].join('\n\n');
    };
    return context;
  }
}

/**
 * @param {Application} app
 * @returns {void}
 */
export function load(app) {
  app.renderer.defineTheme('short', ShortTheme);

  /** @type {Set<Reflection>} */
  const exported = new Set();
  app.converter.on(
    Converter.EVENT_RESOLVE_BEGIN,
    ({ project }) => {
      for (const member of project.getReflectionsByKind(ReflectionKind.SomeExport)) exported.add(member);
    },
    FIRST,
  );
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const member of project.children?.flatMap(({ children }) => children ?? []) ?? []) {
      // TypeDoc's own check is content with a comment that is inherited.
      const isBare = (member.signatures ?? [member]).some(({ comment }) => !comment?.summary.length);
      if (isBare && !member.isReference())
        app.logger.error(`${member.getFriendlyFullName()} has no doc comment`);
      if (member.kindOf(ReflectionKind.Function)) continue;
      const kind = member.kindOf(ReflectionKind.Class) ? 'Classes' : 'Types';
      member.comment ??= new Comment();
      member.comment.blockTags.push(
        new CommentTag('@group', [{ kind: 'text', text: exported.has(member) ? kind : NOT_EXPORTED }]),
      );
      for (const child of [...(member.children ?? [])])
        if (child.flags.isInherited || child.name.startsWith('~')) project.removeReflection(child);
    }
  });

  app.renderer.on(MarkdownPageEvent.END, (page) => {
    page.contents = page.contents
      ?.replace(/<a id="[^"]*"><\/a>(?!\n\n### )\s+/g, '')
      .replace(/^(\*\*\*|#{4,} (Properties|Methods|Constructors?|Union Members|Type Literal))\n\n/gm, '')
      .replace(/^#####/gm, '####')
      .replace(/ +$/gm, '')
      .replace(/, `?any`?, `?any`?(?=\\?>)/g, '');
  });
}
