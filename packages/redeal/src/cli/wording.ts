// The library words its remedies for a program. These are the same remedies for the command line.
import { INTERVALS, MODELS, SCHEMES, STATISTICS } from "./catalogue.js";
import { kebab } from "./exit.js";

const CATALOGUES = { stat: STATISTICS, interval: INTERVALS, model: MODELS, scheme: SCHEMES };
const FLAGS = "level|alternative|resamples|precision|trials|margin|contrast|loss|names|queue|redis|n";

function flagFor(call: string, name: string): string {
  const flag = Object.entries(CATALOGUES).find(([, entries]) => Object.hasOwn(entries, kebab(name)))?.[0];
  return flag ? `--${flag} ${kebab(name)}` : call;
}

type Rule = readonly [pattern: RegExp, rewrite: (...groups: string[]) => string];

const RULES: readonly Rule[] = [
  [/missing: "drop"/, () => "--missing drop"],
  [/nested: true/, () => "--nested"],
  [/studentize: false/, () => "--no-studentize"],
  [/the option `?(positive|term)`?/, (_, name) => `--${name}`],
  [/pass it as truth/, () => "pass it as --truth"],
  [/Give each its truth by name, or choose/, () => "Choose"],
  [/Give n,/, () => "Give --n,"],
  [/^threads (?=must)/, () => "--workers "],
  [/^concurrency (?=must)/, () => "--workers "],
  [new RegExp(`^(${FLAGS}) (?=must|cannot)`), (_, name) => `--${name} `],
  [/^The block length (?=must)/, () => "--block "],
  [/^The block type (?=cannot)/, () => "--block-type "],
  [/leave it out to have one chosen/, () => "--block auto"],
  [/Pass the rows, or a random sample of them, to bootstrap/, () => "Leave out --stream"],
  [/Stream the data,/, () => "Use redeal ci --stream,"],
  [/Name what it should read; for a function[^.]*\./, () => "Name what it should read with --column."],
  [/Pair them by id, or leave out paired/, () => "Pair them with --id, or leave out --paired"],
  [/Add it to the plugins of every worker/, () => "Name it after redeal worker on every machine"],
  [/Name them, as in \{[^}]*\}/, () => "Leave one out"],
  [/^\w+ needs \{ redis: ("[^"]*") \}/, (_, form) => `--redis takes a URL of the form ${form}`],
  [/^In newRows:/, () => "In the rows to predict:"],
  [/at index (\d+)/, (_, index) => `in data row ${Number(index) + 1}`],
  [/\b([a-z]\w*)\(\)/, flagFor],
  // Quoted text is the user's own, and stays as it is.
  [/"(?:[^"\\]|\\.)*"/, (text) => text],
];

const ANY_RULE = new RegExp(RULES.map(([pattern]) => pattern.source).join("|"), "g");
const STICKY = RULES.map(([pattern, rewrite]): Rule => [new RegExp(pattern, "y"), rewrite]);

/** A library's message, with flags in place of the options and calls that it names. */
export function inFlags(message: string): string {
  return message.replace(ANY_RULE, (text, ...rest) => {
    for (const [pattern, rewrite] of STICKY) {
      pattern.lastIndex = rest.at(-2);
      const found = pattern.exec(message);
      if (found) return rewrite(...found);
    }
    return text;
  });
}
