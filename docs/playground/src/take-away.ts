// The ways to keep a result or pass it on.

import { defineComponent, h, shallowRef, type VNodeChild, watch } from "vue";
import { button, row, shortcut } from "./controls.js";
import { MOST_BYTES, MOST_CHARACTERS, pack, withoutData } from "./link.js";
import type { Output } from "./requests.js";

interface Props {
  readonly output: Output;
  /** What a link is to restore. */
  readonly settings: { readonly text?: string; readonly file?: string };
  /** The data as it was read, if there is any. */
  readonly data?: string;
  readonly stale: boolean;
}

/** Text to copy, and what to know about it. */
interface Copy {
  readonly text: string;
  readonly note: string;
}

async function linkTo(settings: Props["settings"]): Promise<Copy> {
  const at = (fragment: string): string => location.origin + location.pathname + fragment;
  const whole = (settings.text?.length ?? 0) <= MOST_BYTES && (await pack(settings));
  if (whole) {
    const holds = settings.text ? "holds your data and settings: whoever has it can read them" : "restores this page";
    return { text: at(whole), note: `This link ${holds}.` };
  }
  const bare = await pack(withoutData(settings));
  const limit = `too large for a link of ${MOST_CHARACTERS.toLocaleString("en-US")} characters`;
  if (!bare) return { text: "", note: `These settings are ${limit}. Send the command or the report.` };
  return { text: at(bare), note: `Your data is ${limit}, so this one holds only the settings. Send the data with it.` };
}

function download(name: string, text: string, type: string): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const TakeAway = defineComponent(
  (props: Props) => {
    const shown = shallowRef<"Link" | "Command" | "Code">();
    const copied = shallowRef("");
    // Made ahead, since Safari lets a page copy only at the moment of the click.
    const link = shallowRef<Copy & { readonly of: object }>();
    watch(
      () => props.settings,
      async (of) => {
        copied.value = "";
        const made = await linkTo(of);
        if (of === props.settings) link.value = { ...made, of };
      },
      { immediate: true },
    );

    const copies = (): Record<NonNullable<typeof shown.value>, Copy> => {
      const { command, code, file } = props.output;
      const beside = file ? ` in the folder that holds ${file}` : "";
      return {
        Link: link.value ?? { text: "", note: "" },
        Command: { text: command, note: `Run it in sh, bash or zsh${beside}.` },
        Code: { text: code, note: `Save it as main.mjs${beside}, and run it with Node.` },
      };
    };

    const copy = async (name: NonNullable<typeof shown.value>): Promise<void> => {
      [shown.value, copied.value] = [name, ""];
      const { text } = copies()[name];
      try {
        if (text) await navigator.clipboard.writeText(text);
        copied.value = text && "Copied.";
      } catch {
        copied.value = "The browser did not allow copying: select the text below.";
      }
    };

    const panel = (): VNodeChild => {
      if (!shown.value) return undefined;
      const { text, note } = copies()[shown.value];
      return h("div", { class: "copy" }, [
        h("p", { "aria-live": "polite" }, [h("strong", copied.value), ` ${note}`]),
        text && h("pre", { tabindex: 0, "data-kind": shown.value }, text),
      ]);
    };

    return () => {
      const { output, data } = props;
      const { file } = output;
      const disabled = props.stale || link.value?.of !== props.settings;
      return h("fieldset", { class: "take", disabled, "aria-label": "Take it away" }, [
        row(
          "Copy",
          (["Link", "Command", "Code"] as const).map((name) => shortcut(name, name === shown.value, () => copy(name))),
        ),
        row("Download", [
          button("Report", () => download("report.html", output.html, "text/html")),
          button("Plot", () => download("plot.svg", output.svg, "image/svg+xml")),
          button("JSON", () => download("result.json", output.json, "application/json")),
          ...(file && data ? [button("Data", () => download(file, data, "application/octet-stream"))] : []),
        ]),
        panel(),
      ]);
    };
  },
  { props: ["output", "settings", "data", "stale"] },
);
