/** An option, and the value to give it if the message proposes one. */
export interface OptionMention {
  /** Its name in the library, such as `missing`. */
  readonly option: string;
  /** The value that the message proposes. */
  readonly value?: string | number | boolean;
}

/** Something in a message that a program, a command line and a form each call by another name. */
export type Mention =
  | OptionMention
  /** A factory, by the name that it is exported under. */
  | { readonly plugin: string }
  /** A row of the data, counted from 0. */
  | { readonly row: number }
  /** A stretch of text that the user wrote, such as a formula. It is shown on two lines of its own, with a caret. */
  | { readonly source: string; readonly start: number; readonly end: number }
  /** Words that only a programmer can act on. */
  | { readonly forPrograms: string };

/** A message: plain text, or a list of text and mentions, which may nest. */
export type Text = string | Mention | readonly Text[];

/** How one interface names what a message mentions. */
export type Voice = (mention: Mention) => string;

/** The characters shown to either side of where a caret starts. */
const CONTEXT = 45;
const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

function excerptOf(source: string, start: number, end: number): string {
  const text = source.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, " ");
  const before = (start > CONTEXT ? "…" : "") + text.slice(Math.max(0, start - CONTEXT), start);
  const after = text.slice(start, start + CONTEXT) + (text.length > start + CONTEXT ? "…" : "");
  const width = (part: string): number => [...part.replace(/\p{Mn}/gu, "").replace(WIDE, "  ")].length;
  return `\n  ${before}${after}\n  ${" ".repeat(width(before))}${"^".repeat(width(after.slice(0, end - start)) || 1)}`;
}

const inPrograms: Voice = (mention) => {
  if ("source" in mention) return excerptOf(mention.source, mention.start, mention.end);
  if ("plugin" in mention) return `${mention.plugin}()`;
  if ("row" in mention) return `index ${mention.row}`;
  if ("forPrograms" in mention) return mention.forPrograms;
  return mention.value === undefined ? mention.option : `${mention.option}: ${JSON.stringify(mention.value)}`;
};

/** A message as one flat list. */
export function partsOf(text: Text): (string | Mention)[] {
  return Array.isArray(text) ? text.flatMap(partsOf) : [text as string | Mention];
}

/** A message in words: by default, those of the library. */
export function wordsOf(text: Text, voice: Voice = inPrograms): string {
  return partsOf(text)
    .map((part) => (typeof part === "string" ? part : voice(part)))
    .join("");
}

/** A doubt about a result. It never replaces one. */
export interface Diagnostic {
  /** Stable across releases. */
  readonly code: string;
  /** The doubt and its remedy, for people to read. Its wording can change between releases. */
  readonly message: string;
  /** The message with its mentions as data, if it has any. */
  readonly parts?: readonly (string | Mention)[];
  /** The terms that it concerns, if not the whole run. */
  readonly terms?: readonly string[];
}

/** A diagnostic whose message may mention options, plugins and rows. */
export function diagnostic(code: string, text: Text): Diagnostic {
  const parts = partsOf(text);
  return { code, message: wordsOf(parts), ...(parts.some((part) => typeof part !== "string") && { parts }) };
}

/** A diagnostic with something said before its message. */
export function prefixed(prefix: Text, { code, message, parts, terms }: Diagnostic): Diagnostic {
  return { ...diagnostic(code, [prefix, parts ?? message]), ...(terms && { terms }) };
}
