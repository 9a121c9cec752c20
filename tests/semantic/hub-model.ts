import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { networkEnvironment } from "../support/stand-ins/environment.js";
import { hubStandIn } from "../support/stand-ins/hub.js";
import { safetensors, seeded, wordPiece } from "../support/tiny-models.js";
import { tempFolder } from "../support/workspace.js";
import { useEnvironment } from "./helpers.js";

const WORDS = ["header", "footer", "retry", "cart", "invoice"];
const [ROWS, DIMENSIONS] = [WORDS.length + 4, 8];

/** The exponent of the last value of the last row, which is that of "invoice". */
export const inLastRow = (bytes: Buffer) => bytes.length - 1;

/** A tiny embedder of the default's kind on a hub, a home for it, and a way to flip a bit of a downloaded file. */
export async function useHubModel() {
  const random = seeded(1);
  const table = {
    shape: [ROWS, DIMENSIONS],
    values: Array.from({ length: ROWS * DIMENSIONS }, () => random()),
  };
  const files = {
    "tokenizer.json": wordPiece(WORDS),
    "model.safetensors": safetensors({ "word_embeddings.weight": table }),
  };
  const hub = await hubStandIn("acme/words", {});
  const commit = hub.publish(files);
  networkEnvironment({ HF_ENDPOINT: hub.url });
  useEnvironment({ REPOBRIEF_EMBEDDER: "local:acme/words#static" });
  const home = tempFolder();
  const flip = (file: string, placeIn: (bytes: Buffer) => number) => {
    const path = join(home, "models/acme/words", commit, "files", file);
    const bytes = readFileSync(path);
    bytes[placeIn(bytes)] ^= 0x04;
    writeFileSync(path, bytes);
  };
  return { hub, home, flip };
}
