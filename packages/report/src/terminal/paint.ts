/** Ways to style text for a terminal. Each leaves the text alone when colour is off. */
export type Paint = Readonly<Record<"bold" | "dim" | "accent" | "warn", (text: string) => string>>;

/** The styles, as ECMA-48 select graphic rendition codes. */
export function paintOf(color: boolean): Paint {
  const style =
    (on: number, off: number) =>
    (text: string): string =>
      color && text.trim() !== "" ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  return { bold: style(1, 22), dim: style(2, 22), accent: style(36, 39), warn: style(33, 39) };
}
