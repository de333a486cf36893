// What each worker thread runs.
import { type Recipe, RedealError, show } from "@redeal/core";
import { type Catalogue, host } from "./host.js";
import { cannotLoad } from "./modules.js";
import { readStamp, stamp } from "./stamp.js";

async function load({ id = "", url, name }: Recipe, catalogue?: Catalogue): Promise<unknown> {
  const address = catalogue ? catalogue.get(`${id}/${name}`) : url;
  const { label, hash } = readStamp(id);
  if (address === undefined) {
    throw new RedealError("UNKNOWN_PLUGIN", `This worker does not serve ${show(name)} of ${show(label)}.`);
  }
  try {
    // A thread that starts after an edit would otherwise mix new code into the old run.
    if (hash && (await stamp(address, id)) !== id) {
      throw new RedealError(
        "VERSION_MISMATCH",
        `${show(label)} has changed on disk since it was loaded. Restart the program or worker that loaded it.`,
      );
    }
    return (await import(address))[name];
  } catch (error) {
    throw cannotLoad(address, error);
  }
}

export default host(load);
