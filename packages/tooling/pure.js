// In a package without side effects, a user's bundler may drop any module that is not used. Once the modules are joined
// into one file it must prove each declaration harmless, and a spread, a power or a call is enough to stop it.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

// Imported, it would first be scanned for its exports, which takes longer than loading it.
const ts = createRequire(import.meta.url)("typescript");

/** Whether a bundler can see for itself that evaluating this does nothing. */
function isInert(node) {
  if (ts.isArrayLiteralExpression(node)) return node.elements.every(isInert);
  if (ts.isObjectLiteralExpression(node)) return node.properties.every(isInert);
  if (ts.isPropertyAssignment(node)) return !ts.isComputedPropertyName(node.name) && isInert(node.initializer);
  if (ts.isPrefixUnaryExpression(node)) return ts.isNumericLiteral(node.operand);
  const kinds = [ts.isLiteralExpression, ts.isIdentifier, ts.isFunctionLike, ts.isClassExpression];
  return kinds.some((is) => is(node));
}

/** Rewrites a built file so that each of its top-level values is dropped if it is not used. */
export function markPure(file) {
  let code = readFileSync(file, "utf8");
  const values = ts
    .createSourceFile(file, code, ts.ScriptTarget.Latest)
    .statements.filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations.flatMap(({ initializer }) => initializer ?? []));
  for (const { pos, end } of values.filter((value) => !isInert(value)).reverse()) {
    const value = code.slice(pos, end).trim();
    if (/\bawait\b/.test(value)) continue;
    code = `${code.slice(0, pos)} /* @__PURE__ */ (() => (${value}))()${code.slice(end)}`;
  }
  writeFileSync(file, code);
}
