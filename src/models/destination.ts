import { sha256 } from "../core/sha256.js";

/** A remote model at one address. */
export interface Destination {
  /** As the settings name it. */
  model: string;
  /** A hash that is the same for the usual spellings of the address, and for any key or password in it. */
  addressId: string;
  /** For messages: `openai:nomic at http://127.0.0.1:8080`. */
  description: string;
}

/** The path counts, since a gateway can lead to a different vendor under each. Without a URL, the address is the vendor's. */
export function destinationOf(model: string, url: string | undefined): Destination {
  if (url === undefined)
    return { model, addressId: "vendor", description: `${model} at its vendor's address` };
  const { origin, pathname } = new URL(url);
  const base = pathname.replace(/(\/v1)?(\/embeddings|\/rerank)?\/*$/, "");
  return { model, addressId: sha256(origin + base).slice(0, 16), description: `${model} at ${origin}` };
}
