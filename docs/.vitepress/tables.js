// Marks up each Markdown table from its own content, for theme/tables.css to lay out.

/** With this many columns, a table takes the whole width of its page. One of prose counts twice. */
const WIDE = 6;
/** A column with a cell of this many characters holds prose, which needs room to wrap in. */
const PROSE = 40;
const MOST_NAMING_COLUMNS = 3;

const textOf = ({ children }) =>
  children
    .filter(({ type }) => type === "text" || type === "code_inline")
    .map(({ content }) => content)
    .join("")
    .trim();

/** The rows of the table that opens at `start`, the head first. */
function rowsAt(tokens, start) {
  const rows = [];
  for (let i = start; tokens[i].type !== "table_close"; i++) {
    if (tokens[i].type === "tr_open") rows.push({ token: tokens[i], cells: [] });
    if (tokens[i].type === "inline") rows.at(-1).cells.push({ token: tokens[i - 1], text: textOf(tokens[i]) });
  }
  return rows;
}

/** How many columns name a row: the fewest that tell the rows apart, and one in a narrow table. */
function namingColumns(rows) {
  if (rows[0].cells.length < WIDE) return 1;
  const distinct = (count) => new Set(rows.map(({ cells }) => String(cells.slice(0, count).map(({ text }) => text))));
  let count = 1;
  while (count < MOST_NAMING_COLUMNS && distinct(count).size < rows.length) count++;
  return count;
}

function markUp(table, rows) {
  const [{ cells: head }] = rows;
  const naming = namingColumns(rows);
  const lengths = head.map((_, j) => Math.max(...rows.map(({ cells }) => cells[j].text.length)));
  const held = lengths.indexOf(Math.max(...lengths.slice(0, naming)));
  table.attrSet("style", `--values: ${Math.max(1, head.length - naming)}`);
  if (head.length + lengths.filter((length) => length >= PROSE).length >= WIDE) table.attrSet("class", "wide");

  for (const { token, cells } of rows) {
    const rest = cells.slice(1, naming).map(({ text }) => text);
    if (rest.length > 0) cells[0].token.attrSet("data-rest", rest.join(" · "));
    for (const [j, cell] of cells.entries()) {
      if (j < naming) cell.token.attrJoin("class", j === held ? "name held" : "name");
      else if (lengths[j] >= PROSE) cell.token.attrJoin("class", "prose");
    }
    // Each error or diagnostic is at its code, such as codes.html#MISSING_VALUE.
    if (head[0].text === "Code" && cells !== head) token.attrSet("id", cells[0].text);
  }
}

export function tables(md) {
  md.core.ruler.push("tables", ({ tokens }) => {
    for (const [i, token] of tokens.entries()) if (token.type === "table_open") markUp(token, rowsAt(tokens, i));
  });
  // The wrapper scrolls, so it is what the keyboard must reach.
  md.renderer.rules.table_open = (tokens, i, _options, _env, renderer) =>
    `<div class="table" tabindex="0"><table${renderer.renderAttrs(tokens[i])}>\n`;
  md.renderer.rules.table_close = () => "</table></div>\n";
}
