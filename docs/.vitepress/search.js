// What the site's search indexes, and how it ranks. The functions of `options` and `searchOptions` are sent to the
// browser as source, so they can use nothing outside themselves.

const textOf = (html) =>
  html
    .replace(/<[^>]*>|&\w+;|\u200b/g, " ")
    .replace(/\s+/g, " ")
    .trim();

const ANCHORED_ROW = /<tr id="([^"]+)">(.*?)<\/tr>/gs;

/** A section for each heading, and one for each row that has an anchor. */
function* sectionsOfManual(html) {
  const [, ...parts] = html.split(/<h(\d) id="([^"]*)"[^>]*>(.*?)<\/h\1>/s);
  const above = [];
  for (let i = 0; i < parts.length; i += 4) {
    const [level, anchor, heading, body] = parts.slice(i, i + 4);
    above.length = level - 1;
    above.push(textOf(heading));
    const titles = above.filter(Boolean);
    yield { anchor, titles, text: textOf(body.replace(ANCHORED_ROW, "")) };
    for (const [, id, row] of body.matchAll(ANCHORED_ROW))
      yield { anchor: id, titles: [...titles, id], text: textOf(row) };
  }
}

/** An export is one hit, under its package's name. An entry's lists of exports and re-exports are left out. */
function sectionsOfReference(file, html) {
  const [first, ...rest] = sectionsOfManual(html);
  if (!/\/(functions|classes|variables|interfaces|type-aliases)\//.test(file)) return [first];
  const trail = textOf(html.slice(0, html.indexOf("<h1"))).split(" / ");
  const text = [first, ...rest].map((section) => section.text).join(" ");
  return [{ anchor: first.anchor, titles: trail.slice(1), text }];
}

export const search = {
  provider: "local",
  options: {
    miniSearch: {
      _splitIntoSections: (file, html) =>
        /\/docs\/api\//.test(file) ? sectionsOfReference(file, html) : sectionsOfManual(html),
      options: {
        // A code is one word. A title or query of one word also gives "=word", which matches only itself, in its case.
        tokenize: (text, field) => {
          const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
          const exact = words.length === 1 && (field === undefined || field === "title") ? [`=${words[0]}`] : [];
          const pieces =
            field === undefined ? [] : words.filter((word) => word.includes("_")).flatMap((word) => word.split("_"));
          return [...words, ...exact, ...pieces];
        },
        processTerm: (term) => (term.startsWith("=") ? term : term.toLowerCase()),
      },
      searchOptions: {
        prefix: (term) => !term.startsWith("="),
        fuzzy: (term) => !term.startsWith("=") && 0.2,
        // A code or an exact name leads to its entry, and other words to the manual. What most users import comes first.
        boostDocument: (id, term) => {
          const weight = id.includes("/api/redeal/") ? 3 : /\/api\/(core|kernels)\//.test(id) ? 1 : 2;
          if (id.endsWith(`/codes.html#${term.toUpperCase()}`) && term.includes("_")) return 20;
          if (term.startsWith("=")) return /\/api\/|\/codes\.html#[A-Z]/.test(id) ? 10 * weight : 1;
          return id.includes("/api/") ? weight / 5 : 1;
        },
      },
    },
  },
};
