// VitePress checks only the pages that Markdown links name: not their anchors, nor the links of the home page or a menu.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { filesIn } from "../../packages/tooling/workspaces.js";

const textOf = (html) => html.replace(/<[^>]*>|&\w+;|\u200b/g, " ").trim();
const nameIn = (html) => /^[\w$]+/.exec(textOf(html))?.[0];

/** What a link lands on: the page's title, or the heading or table cell that has the anchor. */
function landing(html, anchor) {
  const start = html.indexOf(anchor ? ` id="${anchor}"` : "<h1");
  if (start < 0) return anchor ? undefined : "";
  return html.slice(html.indexOf(">", start) + 1, start + 1000);
}

/** The links of a built site that land nowhere, or on a name of the API that differs from theirs in case. */
export function faultyLinks(site) {
  const pages = new Map(filesIn(site, ".html").map(({ path, text }) => [path, text]));

  function faultOf({ pathname, hash }, asked) {
    const file = join(site, decodeURIComponent(pathname).replace(/\/$/, "/index.html"));
    if (!pages.has(file)) return !hash && existsSync(file) ? undefined : "does not exist";
    const target = landing(pages.get(file), decodeURIComponent(hash.slice(1)));
    if (target === undefined) return "does not exist";
    // typedoc heads a constructor's section with the word, not the name.
    if (!asked || !pathname.startsWith("/api/") || hash === "#constructor") return undefined;
    const found = nameIn(target);
    return asked !== found && asked.toLowerCase() === found?.toLowerCase() ? `is ${found}, not ${asked}` : undefined;
  }

  return [...pages].flatMap(([path, html]) =>
    [...html.matchAll(/<a [^>]*href="([^"]+)"[^>]*>(.*?)<\/a>/gs)].flatMap(([, href, label]) => {
      const url = new URL(href, `site://site/${relative(site, path)}`);
      // In the manual, a label is a name only if it is set as code.
      const isName = label.startsWith("<code>") || path.startsWith(join(site, "api"));
      const fault = url.protocol === "site:" && faultOf(url, isName && nameIn(label));
      return fault ? [`${relative(site, path)}: ${url.pathname}${url.hash} ${fault}`] : [];
    }),
  );
}

export function checkLinks(site) {
  const faults = faultyLinks(site);
  if (faults.length > 0) throw new Error(`Some links lead to the wrong place:\n${faults.join("\n")}`);
}
