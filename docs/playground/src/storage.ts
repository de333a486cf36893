// What the browser keeps. A storage may be full, or blocked so that even naming it throws.

/** A tab's own copy comes first, so that a reload never brings another tab's data. */
export const LASTING = ["sessionStorage", "localStorage"] as const;
export const THIS_TAB = ["sessionStorage"] as const;

type Places = readonly (typeof LASTING)[number][];

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const keyOf = (name: string): string => `redeal.playground.${name}`;

/** What was kept, unchecked. */
export function recall(name: string, places: Places): unknown {
  return places.map((place) => attempt(() => JSON.parse(window[place].getItem(keyOf(name)) as string))).find(Boolean);
}

export function forget(name: string, places: Places): void {
  for (const place of places) attempt(() => window[place].removeItem(keyOf(name)));
}

/** Whether any of the places took it. One that did not is left with no older value. */
export function keep(name: string, places: Places, value: unknown): boolean {
  forget(name, places);
  const text = JSON.stringify(value);
  const took = (place: Places[number]): boolean | undefined =>
    attempt(() => {
      window[place].setItem(keyOf(name), text);
      return true;
    });
  return places.filter(took).length > 0;
}
