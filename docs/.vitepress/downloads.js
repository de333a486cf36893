// Examples are written to run in a clone. On the site they read from the current folder, and offer their files.
import { readdirSync } from "node:fs";

/** The files that the site serves for its examples, with their addresses. */
const FILES = new Map(
  ["data", "examples"].flatMap((folder) =>
    readdirSync(new URL(`../public/${folder}`, import.meta.url)).map((name) => [name, `/${folder}/${name}`]),
  ),
);

const PATH = /(?<![\w./-])((?:[\w.-]+\/)*)([\w-]+(?:\.\w+)+)/g;

/** A module keeps a leading `./`, without which it would be a package's name. */
const inCurrentFolder = (path, folder, name) =>
  folder && FILES.has(name) ? `${name.endsWith("js") ? "./" : ""}${name}` : path;

const filesIn = (code) => Array.from(code.matchAll(PATH), ([, , name]) => name).filter((name) => FILES.has(name));

const isOutput = (token) => token?.type === "fence" && token.info.startsWith("text");

export function downloads(md) {
  md.core.ruler.push("downloads", (state) => {
    const wanted = new Set();
    state.tokens = state.tokens.flatMap((token, i, tokens) => {
      if (token.type !== "fence") return token;
      token.content = token.content.replace(PATH, inCurrentFolder);
      if (!isOutput(token)) for (const name of filesIn(token.content)) wanted.add(name);
      // The links come after an example's output, which stays beside its code.
      if (wanted.size === 0 || isOutput(tokens[i + 1])) return token;
      const links = Array.from(wanted, (name) => `<a href="${FILES.get(name)}" download="${name}">${name}</a>`);
      wanted.clear();
      const note = new state.Token("html_block", "", 0);
      note.content = `<p class="downloads">To run this, download ${links.join(" and ")} to the folder that you run it in.</p>\n`;
      return [token, note];
    });
  });
}
