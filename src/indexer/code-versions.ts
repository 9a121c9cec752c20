import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../core/package-files.js";
import { sha256 } from "../workspace/file-set.js";

/** The code that turns bytes into text, and text into postings. */
const TEXT_MODULES = [
  "core/hash",
  "text/decode",
  "text/legacy-encoding",
  "text/lines",
  "text/pack-mark",
  "text/terms",
  "indexer/content-terms",
  "store/postings/blocks",
  "store/postings/term-ids",
];

let text: string | undefined;
let graph: string | undefined;

/** Part of every cache key. It is a hash of the code, so that nobody can forget to raise it. */
export function textVersion(): string {
  text ??= hashOf(TEXT_MODULES.map((name) => `${name}.js`));
  return text;
}

/** The same for the code that makes and stores links. */
export function graphVersion(): string {
  graph ??= hashOf([
    ...readdirSync(packageFile("dist/graph"), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".js"))
      .map((file) => `graph/${file}`)
      .sort(),
    "core/file-role.js",
    "store/links.js",
  ]);
  return graph;
}

function hashOf(files: readonly string[]): string {
  return sha256(files.map((file) => readFileSync(packageFile(`dist/${file}`))).join("")).slice(0, 8);
}
