import * as Plot from "@observablehq/plot";
import type { Figure } from "../document.js";
import { largest, markup, plain, wrap } from "../text.js";
import { COLORS, type Drawing, FONT, fit, fitAll, LINE, type Panel, pixelsOf, SIZE } from "./theme.js";

const [PADDING, GUTTER] = [16, 24];
/** From this width, panels stand two abreast. */
const TWO_PANELS = 600;

/** Markup, and how far down it reaches. */
interface Piece {
  readonly svg: string;
  readonly height: number;
}

const moved = (x: number, y: number, svg: string): string => `<g transform="translate(${x},${y})">${svg}</g>`;

function stacked(pieces: readonly Piece[], gap: number): Piece {
  let [svg, top] = ["", 0];
  for (const piece of pieces.filter(({ height }) => height > 0)) {
    svg += moved(0, top, piece.svg);
    top += piece.height + gap;
  }
  return { svg, height: Math.max(0, top - gap) };
}

function lettering(lines: readonly string[], style: string, size = SIZE): Piece {
  const leading = Math.round(1.33 * size);
  const texts = lines.map((line, i) => `<text y="${size + i * leading}">${markup(line)}</text>`);
  return { svg: `<g font-size="${size}" ${style}>${texts.join("")}</g>`, height: lines.length * leading };
}

function legendOf(legend: Drawing["legend"], width: number): Piece {
  let [x, y, svg] = [0, 0, ""];
  const labels = fitAll(
    legend.map(([meaning]) => meaning),
    width - 16,
    1,
  );
  for (const [i, [, color]] of legend.entries()) {
    const label = labels[i].join(" ");
    if (x > 0 && x + 16 + pixelsOf(label) > width) [x, y] = [0, y + LINE + 3];
    const swatch = `<rect y="3" width="10" height="10" rx="2" fill="${color}"/>`;
    svg += moved(x, y, `${swatch}<text x="16" y="${SIZE}">${markup(label)}</text>`);
    x += Math.ceil(pixelsOf(label)) + 30;
  }
  return { svg, height: legend.length > 0 ? y + LINE : 0 };
}

function panelOf({ plot }: Panel, name: readonly string[], width: number, document: Document): Piece {
  const options = plot(width);
  const element = Plot.plot({ ...options, width, document });
  element.querySelector("style")?.remove();
  // A browser writes HTML, whose one named entity beyond XML's is the no-break space.
  const marks = element.innerHTML.replaceAll("&nbsp;", "&#160;");
  const short = marks.replace(/<[^>]+>/g, (tag) => tag.replace(/(\.\d\d)\d+/g, "$1"));
  const heading = lettering(name, 'font-weight="600"');
  return stacked([heading, { svg: `<g text-anchor="middle">${short}</g>`, height: options.height }], 2);
}

/** A figure's title, legend, panels and caption as one SVG, on white so that it reads on any page. */
export function frame(figure: Figure, drawing: Drawing, width: number, document: Document): string {
  const inner = width - 2 * PADDING;
  const abreast = width >= TWO_PANELS && drawing.panels.length > 1 ? 2 : 1;
  const each = (inner - (abreast - 1) * GUTTER) / abreast;
  const names = fitAll(
    drawing.panels.map(({ name = "" }) => name),
    each / 1.15,
  );
  const panels = drawing.panels.map((panel, i) =>
    panelOf(panel, panel.name === undefined ? [] : names[i], each, document),
  );
  const rows = Array.from({ length: Math.ceil(panels.length / abreast) }, (_, row) => {
    const pieces = panels.slice(row * abreast, (row + 1) * abreast);
    const height = largest(pieces.map((piece) => piece.height));
    return {
      svg: pieces.map((piece, i) => moved(i * (each + GUTTER), height - piece.height, piece.svg)).join(""),
      height,
    };
  });
  const caption = `${figure.caption} ${drawing.remark ?? ""}`.trim();
  const notes = (figure.notes ?? []).map(({ code, message }) => `${message} (${code})`);
  const body = stacked(
    [
      lettering(fit(figure.title, inner / 1.42, 3), 'font-weight="600"', 15),
      legendOf(drawing.legend, inner),
      ...rows,
      lettering(wrap(plain(caption), inner, pixelsOf), `fill="${COLORS.muted}"`),
      ...notes.map((note) => lettering(wrap(plain(`! ${note}`), inner, pixelsOf), "")),
    ],
    10,
  );
  const height = Math.ceil(body.height + 2 * PADDING);
  return (
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" ` +
    `role="img" font-family="${FONT}" font-size="${SIZE}" color="${COLORS.ink}" fill="currentColor">` +
    `<title>${markup(figure.title)}</title><desc>${markup([caption, ...notes].join(" "))}</desc>` +
    `<rect width="${width}" height="${height}" rx="8" fill="${COLORS.paper}"/>${moved(PADDING, PADDING, body.svg)}</svg>`
  );
}
