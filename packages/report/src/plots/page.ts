import { alignPoints } from "../digits.js";
import type { Block, Column, Figure, Summary, Table } from "../document.js";
import { columnsOf, largest, markup } from "../text.js";
import { draw, PAGE_WIDTH } from "./draw.js";
import { PAGE_STYLE } from "./page-style.js";

const PHONE_WIDTH = 350;
/** In a row's name, only a longer word than this is broken. */
const LONGEST_WORD = 16;

function classOf({ numeric, optional, derived, prose }: Column): string {
  const names = [numeric && "number", prose && "prose", (optional || derived) && "optional"].filter(Boolean);
  return names.length > 0 ? ` class="${names.join(" ")}"` : "";
}

/** A cell whose padding, which lines up decimal points, a phone can leave out. */
const padded = (text: string): string =>
  markup(text).replace(/(?<![\u2007\u2008])[\u2007\u2008]+$/, '<span class="wide">$&</span>');

function tableOf({ columns, forest }: Table): string {
  const [names, ...others] = columns;
  const texts = others.map(({ cells, numeric }) => (numeric ? alignPoints(cells, "\u2007", "\u2008") : cells));
  const head = columns.map((column) => `<th scope="col"${classOf(column)}>${markup(column.title)}</th>`);
  const rows = names.cells.map((name, row) => {
    const cells = others.map((column, i) => `<td${classOf(column)}>${padded(texts[i][row])}</td>`);
    const open = forest?.bars[row].marked ? '<tr class="marked">' : "<tr>";
    return `${open}<th scope="row">${markup(name)}</th>${cells.join("")}</tr>\n`;
  });
  const word = Math.min(LONGEST_WORD, largest(names.cells.flatMap((name) => name.split(" ").map(columnsOf))));
  const bold = forest?.bars.some(({ marked }) => marked) ? forest.legend?.[0] : undefined;
  const key = bold ? `<p class="key">In <b>bold</b>: ${markup(bold)}.</p>` : "";
  return `<div class="table" tabindex="0"><table style="--word: ${word}ch"><thead><tr>${head.join("")}</tr></thead><tbody>\n${rows.join("")}</tbody></table></div>${key}`;
}

function figureOf(figure: Figure, document: Document): string {
  const [wide, narrow] = [PAGE_WIDTH, PHONE_WIDTH].map((width) => draw(figure, width, document));
  return `<figure><div class="wide">${wide}</div><div class="narrow">${narrow}</div></figure>`;
}

function elementOf(block: Block, document: Document): string {
  switch (block.kind) {
    case "heading":
      return `<h2>${markup(block.text)}</h2>`;
    case "verdict":
      return `<p class="verdict">${markup(block.text)}</p>`;
    case "sentence":
      return `<p>${markup(block.text)}</p>`;
    case "notes": {
      const items = block.notes.map(({ code, message }) => `<li>${markup(message)} <code>${markup(code)}</code></li>`);
      return `<h2>Diagnostics</h2>${items.length > 0 ? `<ul>${items.join("")}</ul>` : "<p>No check raised a doubt.</p>"}`;
    }
    case "table":
      return tableOf(block) + (block.forest ? figureOf(block.forest, document) : "");
    case "figure":
      return figureOf(block.figure, document);
  }
}

/** A summary as one page that loads nothing and runs nothing. `origin` is what reproduces it, by label. */
export function renderPage(summary: Summary, origin: Record<string, string | undefined>, document: Document): string {
  const facts = Object.entries({ Seed: summary.seed, ...origin }).flatMap(([label, value]) =>
    value === undefined ? [] : [`<dt>${label}</dt><dd><code>${value.split("\n").map(markup).join("\n")}</code></dd>`],
  );
  const blocks: Block[] = [
    ...summary.findings.map((text) => ({ kind: "verdict" as const, text })),
    { kind: "sentence", text: summary.meaning },
    ...summary.blocks,
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${markup(summary.title)}</title>
<style>${PAGE_STYLE}</style>
</head>
<body>
<main>
<header><h1>${markup(summary.title)}</h1><p>${markup(summary.subtitle)}</p></header>
${blocks.map((block) => elementOf(block, document)).join("\n")}
<h2>To reproduce this</h2>
<dl>${facts.join("")}</dl>
</main>
</body>
</html>
`;
}
