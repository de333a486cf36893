// Gives typedoc one entry for each package and subpath, from the manifests' `exports`, named as users import it.
import { join } from "node:path";
import { Converter, ReflectionKind } from "typedoc";
import { MarkdownTheme, MemberRouter } from "typedoc-plugin-markdown";
import { published } from "../../packages/tooling/workspaces.js";
import { checkDescribed, checkExported } from "./api-checks.js";

// The first entry to export a name documents it, so core comes first and the umbrella, which re-exports, last.
const rank = ({ id }) => ({ kernels: -2, core: -1, redeal: 1 })[id] ?? 0;

const entries = new Map(
  published
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap(({ folder, manifest }) =>
      Object.entries(manifest.exports).map(([subpath, { types }]) => [
        join(folder, types.replace("./dist/", "src/").replace(/\.d\.ts$/, ".ts")),
        manifest.name + subpath.slice(1),
      ]),
    ),
);

/**
 * A page for each entry and each export: @redeal/io/text is at api/io/text, and core's `Limits` at
 * api/core/interfaces/Limits. The kind's folder keeps it apart from `LIMITS` where file names ignore case.
 */
class ImportRouter extends MemberRouter {
  getIdealBaseName(reflection) {
    const { parent, kind, name } = reflection;
    if (parent.isProject()) return name.replace("@redeal/", "");
    return `${this.getIdealBaseName(parent)}/${this.directories.get(kind)}/${name}`;
  }
}

/** Re-exports are one list of links to the real entries, not a section each. */
class ListingTheme extends MarkdownTheme {
  getRenderContext(page) {
    const context = super.getRenderContext(page);
    const { members } = context.partials;
    const link = (member) => `[${member.name}](${context.urlTo(member.getTargetReflectionDeep())})`;
    context.partials.members = (all, options) =>
      all.every((member) => member.isReference()) ? all.map(link).join(", ") : members(all, options);
    return context;
  }
}

/** A method that `Pick` or `Omit` makes a property keeps its comment on its signature, where a table does not look. */
function liftComments({ project }) {
  for (const property of project.getReflectionsByKind(ReflectionKind.Property)) {
    property.comment ??= property.type?.declaration?.signatures?.[0].comment;
  }
}

export function load(app) {
  app.converter.on(Converter.EVENT_RESOLVE_END, liftComments);
  app.on("validateProject", (project) => checkExported(app, project));
  app.on("validateProject", (project) => checkDescribed(app, project));
  app.renderer.defineTheme("listing", ListingTheme);
  app.renderer.defineRouter("import", ImportRouter);
  app.on("bootstrapEnd", () => {
    app.options.setValue("entryPoints", [...entries.keys()]);
    // A title is the bare name, without type parameters, so that a search for the name matches it exactly.
    const member = ({ rawName }) => rawName.split("<")[0];
    app.options.setValue("pageTitleTemplates", { index: "{projectName}", module: "{name}", member });
  });
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    if (!reflection.kindOf(ReflectionKind.Module)) return;
    const file = context.getSymbolFromReflection(reflection).declarations[0].getSourceFile().fileName;
    reflection.name = entries.get(join(file));
  });
}
