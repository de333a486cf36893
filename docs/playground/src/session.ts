// A page's settings: the user's own, which the browser keeps, or those of a link, which never replace them.

import { h, onBeforeUnmount, onMounted, type ShallowRef, shallowRef, type VNodeChild } from "vue";
import { button } from "./controls.js";
import { linkFragment, unpack, withoutData } from "./link.js";
import { restore } from "./restore.js";
import { forget, keep, LASTING, recall, THIS_TAB } from "./storage.js";

/** Characters of data past which a browser's storage would refuse it. */
const MOST_KEPT = 2_000_000;

const BROKEN =
  "This link cannot be opened: it was cut short or changed, or is from another version. Ask for it again. " +
  "Nothing of yours was touched.";
const SHARED =
  "You are looking at a shared link. Changes stay in this tab, and your own data and settings are kept apart.";
const TOO_LARGE = "This data is too large for the browser to keep. After a reload, only the settings will be here.";
const BLOCKED = "The browser's storage is full or blocked, so a reload will lose what is here.";

export interface Session<T> {
  readonly settings: ShallowRef<T>;
  /** Whether the settings are a link's. */
  readonly shared: ShallowRef<boolean>;
  change(changes: Partial<T>): void;
  /** Removes what is kept, and starts from `blank`. */
  clear(blank: T): void;
  /** What the user should know about where the settings came from and are kept. */
  notice(): VNodeChild;
}

export function useSession<T extends object>(page: string, defaults: T): Session<T> {
  let own = restore(defaults, recall(page, LASTING)) ?? defaults;
  const settings = shallowRef(own) as ShallowRef<T>;
  const [shared, remark] = [shallowRef(false), shallowRef("")];
  let fragment = "";

  const load = async (): Promise<void> => {
    if (linkFragment() === fragment) return;
    const opening = linkFragment();
    fragment = opening;
    const edited = Object(recall(`${page}.link`, THIS_TAB));
    const found = opening && restore(defaults, edited.fragment === opening ? edited.settings : await unpack(opening));
    if (opening !== fragment) return;
    // Where nothing can be kept, what is on the page is the only copy.
    if (!shared.value) own = settings.value;
    [settings.value, shared.value, remark.value] = [found || own, Boolean(found), opening && !found ? BROKEN : ""];
  };
  onMounted(() => {
    addEventListener("hashchange", load);
    load();
  });
  onBeforeUnmount(() => removeEventListener("hashchange", load));

  const save = (value: T): boolean =>
    shared.value ? keep(`${page}.link`, THIS_TAB, { fragment, settings: value }) : keep(page, LASTING, value);

  const change = (changes: Partial<T>): void => {
    const next: T & { text?: string; file?: string } = { ...settings.value, ...changes };
    settings.value = next;
    if ((next.text?.length ?? 0) <= MOST_KEPT && save(next)) remark.value = "";
    else remark.value = next.text && save(withoutData(next)) ? TOO_LARGE : BLOCKED;
  };

  const clear = (blank: T): void => {
    forget(page, LASTING);
    forget(`${page}.link`, THIS_TAB);
    [settings.value, remark.value] = [blank, ""];
  };

  const close = (): void => {
    forget(`${page}.link`, THIS_TAB);
    location.hash = "";
  };

  const notice = (): VNodeChild =>
    (shared.value || remark.value !== "") &&
    h("p", { class: "notice", role: "note" }, [
      h("span", remark.value || SHARED),
      shared.value && button("Close the link", close),
    ]);

  return { settings, shared, change, clear, notice };
}
