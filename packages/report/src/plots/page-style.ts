import { COLORS, DARK, FONT } from "./theme.js";

const variablesOf = (colors: Readonly<Record<string, string>>): string =>
  Object.entries(colors)
    .map(([name, color]) => `--${name}: ${color};`)
    .join(" ");

/** A plot names its colours in attributes, so that it also stands alone. These rules make it follow the page. */
const PLOT_COLORS = Object.entries(COLORS).flatMap(([name, color]) =>
  ["color", "fill", "stroke"].map((paint) => `[${paint}="${color}"] { ${paint}: var(--${name}); }`),
);

/** The report's style sheet. Each figure is drawn twice, since a wide one would shrink past reading on a phone. */
export const PAGE_STYLE = `
:root { color-scheme: light; ${variablesOf(COLORS)} --note: #fff8e5; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; ${variablesOf(DARK)} --note: #2e2611; }
  ${PLOT_COLORS.join("\n  ")}
}
body { margin: 0; background: var(--paper); color: var(--ink); font: 16px/1.5 ${FONT}; overflow-wrap: anywhere; }
main { max-width: 760px; margin: 0 auto; padding: 32px 16px 48px; }
h1 { font-size: 1.6em; line-height: 1.25; margin: 0; }
h2 { font-size: 1.15em; margin: 2em 0 0.5em; break-after: avoid; }
header p, .key, dt, th, li code { color: var(--muted); }
header p { margin: 0.3em 0 1.4em; }
.verdict { padding: 12px 16px; border-left: 4px solid var(--accent); background: var(--faint); font-weight: 500; }
.key { margin-top: -0.6em; font-size: 0.875em; }
.table { overflow-x: auto; margin: 1.2em 0; }
/* A shadow at the edge shows that there is more to scroll to. */
.table { background: linear-gradient(var(--paper), var(--paper)) right / 16px 100% no-repeat local,
  linear-gradient(to left, var(--quiet), transparent) right / 16px 100% no-repeat scroll; }
table { width: 100%; border-collapse: collapse; font-size: 0.875em; font-variant-numeric: tabular-nums; }
table:not(:has(th:nth-child(5))) { width: auto; min-width: 60%; }
th, td { padding: 5px 8px; text-align: left; border-bottom: 1px solid var(--grid); overflow-wrap: normal; }
thead th { border-bottom-color: var(--quiet); vertical-align: bottom; }
tbody th { color: inherit; font-weight: 400; min-width: var(--word); overflow-wrap: anywhere; }
td { white-space: nowrap; }
.number + :not(.number) { padding-left: 1.5em; }
.prose { white-space: normal; min-width: 9em; }
.number { text-align: right; }
.marked, .marked th { font-weight: 600; }
figure { margin: 1.4em 0; border: 1px solid var(--grid); border-radius: 8px; }
figure svg { display: block; width: 100%; height: auto; }
figure, tr, li, dl { break-inside: avoid; }
.narrow { display: none; }
ul { padding: 0; list-style: none; }
li { margin: 0.6em 0; padding: 8px 16px; border-left: 4px solid #bf8700; background: var(--note); }
code { font: 0.85em ui-monospace, Menlo, Consolas, monospace; white-space: pre-wrap; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 20px; align-items: baseline; }
dd { margin: 0; }
@media screen and (max-width: 560px) {
  .wide, .optional { display: none; }
  .narrow { display: block; }
  h1 { font-size: 1.3em; }
  dl { display: block; }
  table { font-size: 0.75em; }
  th, td { padding: 5px 6px; }
  tr > * + * { border-left: 1px solid var(--grid); }
  .number + :not(.number) { padding-left: 6px; }
  thead th { font-weight: 400; }
  tbody th, thead th:first-child { position: sticky; left: 0; background: var(--paper); }
}
@media print {
  body { font-size: 11pt; }
  main { padding: 0; }
  .table { overflow: visible; }
}
`;
