// The playground writes commands too, so this needs no Node.
import { plainText } from "@redeal/report";
import { quoted } from "./naming.js";

const octal = (text: string): string =>
  Array.from(new TextEncoder().encode(text), (byte) => `\\${byte.toString(8)}`).join("");

/** A word for `sh`. A character that a page would show as its escape is written by `printf`, which loses only "\n". */
export const forShell = (word: string): string =>
  quoted(word).replace(/[^\n -~]/gu, (mark) => (plainText(mark) === mark ? mark : `'"$(printf '${octal(mark)}')"'`));

/** A name as an item of a flag's list, whatever it holds. */
export const forList = (name: string): string => (/[,"]|^\s|\s$/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
