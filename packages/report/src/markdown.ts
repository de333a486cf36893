import type { Block, Summary, Table } from "./document.js";
import { columnsOf, largest, plain } from "./text.js";

/** What starts markup, maths, a link, a mention or an emoji, in CommonMark or on GitHub. */
const SPECIAL = /[\\`*[\]|~$#@{}]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\S)|(?<=www)\./gi;
/** Cells are padded so that the source reads well, but one long name must not swell every row. */
const WIDEST_PADDING = 40;
const ENTITIES: Readonly<Record<string, string>> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

const inline = (text: string): string =>
  plain(text)
    .replace(SPECIAL, "\\$&")
    .replace(/[&<>]/g, (character) => ENTITIES[character]);

/** Text that starts a line, where it could also open a list or a block of code. */
const opening = (text: string): string => inline(text.trim()).replace(/^(\d*)([-+.)])(?=\s|-|$)/, "$1\\$2");

function table({ columns }: Table): string {
  const strips = columns.map(({ title, cells, numeric }) => {
    const texts = [title, ...cells].map(inline);
    const width = Math.min(WIDEST_PADDING, Math.max(3, largest(texts.map(columnsOf))));
    const [head, ...body] = texts.map((text) => {
      const padding = " ".repeat(Math.max(0, width - columnsOf(text)));
      return numeric ? padding + text : text + padding;
    });
    return [head, "-".repeat(width - 1) + (numeric ? ":" : "-"), ...body];
  });
  return strips[0].map((_, row) => `| ${strips.map((strip) => strip[row]).join(" | ")} |`).join("\n");
}

function paragraphOf(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `### ${inline(block.text)}`;
    case "verdict":
      return `**${inline(block.text.trim())}**`;
    case "sentence":
      return opening(block.text);
    case "notes":
      return block.notes.map(({ code, message }) => `- ${opening(`${message} (${code})`)}`).join("\n");
    case "table":
      return table(block);
    case "figure":
      return "";
  }
}

/** A summary as GitHub Flavored Markdown. */
export function renderMarkdown({ title, subtitle, findings, meaning, blocks, seed }: Summary): string {
  const paragraphs = [
    `## ${inline(title)}`,
    opening(`${subtitle}, seed ${seed}.`),
    ...findings.map((text) => paragraphOf({ kind: "verdict", text })),
    opening(meaning),
    ...blocks.map(paragraphOf),
  ];
  return `${paragraphs.filter((paragraph) => paragraph !== "").join("\n\n")}\n`;
}
