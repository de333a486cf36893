// typedoc validates only the root package. These look in the others, and their warnings fail the build.
import { ReflectionKind } from "typedoc";

/** Warns of each type that is used but not exported. */
export function checkExported(app, project) {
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

const { Module, SomeExport, SomeMember } = ReflectionKind;

/** A function's comment covers what it takes and returns, and the fields of `{ a: 1 }[]` get no rows of their own. */
function needsDescription(reflection) {
  const { parent } = reflection;
  if (parent.isProject()) return true;
  if (parent.isSignature()) return false;
  if (reflection.kindOf(ReflectionKind.TypeLiteral) && parent.type?.declaration !== reflection) return false;
  return needsDescription(parent);
}

const isDescribed = (reflection) =>
  reflection.comment?.summary.length > 0 ||
  (reflection.isDeclaration() && reflection.getAllSignatures().some(isDescribed));

/** Warns of each entry, export, property and method without a description, once however often it is inherited. */
export function checkDescribed(app, project) {
  const bare = new Map();
  for (const reflection of project.getReflectionsByKind(Module | SomeExport | SomeMember)) {
    if (reflection.kindOf([ReflectionKind.Reference, ReflectionKind.Constructor])) continue;
    if (!needsDescription(reflection) || isDescribed(reflection)) continue;
    const { packageName, packagePath, pos } = project.getSymbolIdFromReflection(reflection) ?? {};
    const place = `${packageName}/${packagePath}`;
    bare.set(`${place}:${pos}:${reflection.name}`, `${reflection.getFriendlyFullName()}, of ${place}`);
  }
  for (const name of bare.values()) app.logger.warn(`${name}, has no description. Give it a doc comment`);
}
