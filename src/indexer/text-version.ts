import { readFileSync } from "node:fs";
import { packageFile } from "../core/package-files.js";
import { sha256 } from "../workspace/file-set.js";

/** The code that turns bytes into text, and text into postings. */
const MODULES = [
  "text/decode",
  "text/legacy-encoding",
  "text/lines",
  "text/pack-mark",
  "text/terms",
  "indexer/content-terms",
  "store/postings/blocks",
  "store/postings/term-ids",
];

let version: string | undefined;

/** Part of every cache key. It is a hash of the code, so that nobody can forget to raise it. */
export function textVersion(): string {
  version ??= sha256(MODULES.map((name) => readFileSync(packageFile(`dist/${name}.js`))).join("")).slice(
    0,
    8,
  );
  return version;
}
