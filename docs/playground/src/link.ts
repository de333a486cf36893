// Settings in a link's fragment, which a browser never sends to a server.

const PREFIX = "#v1=";
/** Longer links are cut by some mail and chat programs. */
export const MOST_CHARACTERS = 8000;
/** What a link may grow to. A few characters can stand for a thousand times as many. */
export const MOST_BYTES = 200_000;

/** What data with no file is called. */
export const PASTED = "pasted data";

/** Settings that name their data, where it is too large to go with them. */
export const withoutData = <T extends { readonly file?: string }>(settings: T): T => ({
  ...settings,
  text: "",
  file: settings.file || PASTED,
});

/** The fragment of the page's address, if it is a link's and not a heading's. */
export const linkFragment = (): string => (/^#v\d+=/.test(location.hash) ? location.hash : "");

/** Passes bytes through a stream, or gives up once more than `most` have come out. */
async function through(
  bytes: Uint8Array<ArrayBuffer>,
  stream: CompressionStream,
  most: number,
): Promise<Uint8Array | undefined> {
  const reader = new Blob([bytes]).stream().pipeThrough(stream).getReader();
  const all = new Uint8Array(most);
  for (let size = 0; ; ) {
    const { value } = await reader.read();
    if (!value) return all.subarray(0, size);
    if (size + value.length > most) return reader.cancel().then(() => undefined);
    all.set(value, size);
    size += value.length;
  }
}

/** The fragment that holds `settings`, unless they are too large for one. */
export async function pack(settings: object): Promise<string | undefined> {
  const bytes = new TextEncoder().encode(JSON.stringify(settings));
  if (bytes.length > MOST_BYTES) return undefined;
  // This format has a checksum, so a link that was damaged cannot pass for other data.
  const packed = await through(bytes, new CompressionStream("deflate"), 0.75 * MOST_CHARACTERS);
  const base64 = packed && btoa(String.fromCharCode(...packed));
  return base64 && PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** What a fragment holds, unchecked. It is undefined if the fragment is damaged or too large. */
export async function unpack(fragment: string): Promise<unknown> {
  if (!fragment.startsWith(PREFIX) || fragment.length > PREFIX.length + MOST_CHARACTERS) return undefined;
  try {
    const binary = atob(fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/"));
    const packed = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    const bytes = await through(packed, new DecompressionStream("deflate"), MOST_BYTES);
    return bytes && JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}
