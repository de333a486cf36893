// The parts that are used of two packages that ship no types.
declare module "lz4js" {
  const lz4: { decompress(frame: Uint8Array, size: number): Uint8Array };
  export default lz4;
}

declare module "saxen" {
  export class Parser {
    on(event: "openTag", handler: (name: string, attributes: () => Record<string, string>) => void): void;
    on(event: "closeTag" | "text" | "cdata", handler: (text: string) => void): void;
    parse(xml: string): void;
  }
}
