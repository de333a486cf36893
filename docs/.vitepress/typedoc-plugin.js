// Gives typedoc one entry for each package and subpath, from the manifests' `exports`, named as users import it.
import { join } from "node:path";
import { Converter, ReflectionKind } from "typedoc";
import { ModuleRouter } from "typedoc-plugin-markdown";
import { published } from "../../packages/tooling/workspaces.js";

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

/** One page for each entry: @redeal/io/text is at api/io/text. */
class ImportRouter extends ModuleRouter {
  getIdealBaseName(reflection) {
    return reflection.getFullName("/").replace("@redeal/", "");
  }
}

/** typedoc looks for types that are used but not exported only in the root package. This looks in the others. */
function checkExported(app, project) {
  const hidden = new Set();
  JSON.stringify(app.serializer.projectToObject(project, process.cwd()), (_, value) => {
    // `typeof` names a value, which need not be exported for its type to be used.
    if (value?.type === "query") return undefined;
    // A reference to something that has a page holds its number instead.
    const { packageName, packagePath, qualifiedName } = (value?.type === "reference" && value.target) || {};
    if (packageName?.startsWith("@redeal/") && !value.refersToTypeParameter) {
      hidden.add(`${qualifiedName}, of ${packageName}/${packagePath}`);
    }
    return value;
  });
  for (const type of hidden) app.logger.warn(`${type}, is part of the API but is not exported`);
}

export function load(app) {
  app.on("validateProject", (project) => checkExported(app, project));
  app.renderer.defineRouter("import", ImportRouter);
  app.on("bootstrapEnd", () => app.options.setValue("entryPoints", [...entries.keys()]));
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, (context, reflection) => {
    if (!reflection.kindOf(ReflectionKind.Module)) return;
    const file = context.getSymbolFromReflection(reflection).declarations[0].getSourceFile().fileName;
    reflection.name = entries.get(join(file));
  });
}
