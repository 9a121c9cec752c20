import { readdirSync, readFileSync } from "node:fs";
import { packageFile } from "../core/package-files.js";
import { sha256 } from "../core/sha256.js";

/** The code that turns bytes into text, and into its trigrams. */
const TEXT_MODULES = ["text/decode", "text/legacy-encoding", "text/lines", "text/trigram-filter"];
/** The code that turns text into postings. */
const TERM_MODULES = [
  "core/hash",
  "text/pack-mark",
  "text/terms",
  "text/word-tally",
  "indexer/content-terms",
  "indexer/term-tally",
  "store/postings/blocks",
  "store/postings/term-ids",
];
const SECRET_MODULES = ["secrets", "patterns", "values", "private-key-pattern"];

let text: string | undefined;
let terms: string | undefined;
let graph: string | undefined;

/** Part of every cache key. It is a hash of the code, so that nobody can forget to raise it. */
export function textVersion(): string {
  text ??= hashOf(TEXT_MODULES.map((name) => `${name}.js`));
  return text;
}

/** The same for postings, so that new search terms need no new parse. */
export function termsVersion(): string {
  terms ??= hashOf(TERM_MODULES.map((name) => `${name}.js`));
  return terms;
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

/** The same for the code that finds secrets. */
export function secretsVersion(): string {
  return hashOf(SECRET_MODULES.map((name) => `secrets/${name}.js`));
}

function hashOf(files: readonly string[]): string {
  return sha256(files.map((file) => readFileSync(packageFile(`dist/${file}`))).join("")).slice(0, 8);
}
