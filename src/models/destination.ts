import { sha256 } from "../core/sha256.js";

/** A remote model at one address. The user consents to sending code to a destination. */
export interface Destination {
  /** The model's name in the settings. */
  model: string;
  /** A hash of the address. It ignores credentials, and the differences between the address's usual spellings. */
  addressId: string;
  /** The destination as messages name it, such as `openai:nomic at http://127.0.0.1:8080`. */
  description: string;
}

/**
 * Without a URL, the address is the vendor's own. The URL's path is part of the address, because a gateway can route
 * each path to a different vendor.
 */
export function destinationOf(model: string, url: string | undefined): Destination {
  if (url === undefined)
    return { model, addressId: "vendor", description: `${model} at its vendor's address` };
  const { origin, pathname } = new URL(url);
  const base = pathname.replace(/(\/v1)?(\/embeddings|\/rerank)?\/*$/, "");
  return { model, addressId: sha256(origin + base).slice(0, 16), description: `${model} at ${origin}` };
}
