import { readFileSync } from "node:fs";
import { join } from "node:path";
import { extensionOf } from "../../src/core/paths.js";

const MAX_LINES = 1000;
const VERBS = ["refresh", "validate", "flush", "parse", "schedule", "release", "encode", "resolve"];
const NOUNS = ["Session", "Header", "Buffer", "Request", "Timer", "Record", "Channel", "Config"];

/** By extension, a definition of a name that can stand at the end of a file. */
const DEFINITIONS: Readonly<Record<string, (name: string) => string>> = {
  ".go": (name) => `func ${name}(count int) int {\n\treturn count + 1\n}`,
  ".c": (name) => `int ${name}(int count)\n{\n\treturn count + 1;\n}`,
  ".java": (name) => `class ${name} {\n    int next(int count) { return count + 1; }\n}`,
  ".py": (name) => `def ${name}(count):\n    return count + 1`,
  ".rs": (name) => `pub fn ${name}(count: u32) -> u32 {\n    count + 1\n}`,
  ".ts": (name) => `export function ${name}(count: number): number {\n  return count + 1;\n}`,
  ".js": (name) => `function ${name}(count) {\n  return count + 1;\n}`,
};

export interface Editable {
  path: string;
  /** The file's original text. */
  text: string;
}

/** Returns a seeded generator of whole numbers below a limit, so that runs can be compared. */
export function randomNumbers(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Makes a name of common words, as real names are, with an ending that no file contains. */
export function newName(random: (below: number) => number): string {
  const ending = Array.from({ length: 7 }, () => "bcdfghjklmnpqrtvwxz"[random(19)]).join("");
  return `${VERBS[random(VERBS.length)]}${NOUNS[random(NOUNS.length)]}Q${ending}`;
}

export function withDefinition({ path, text }: Editable, name: string): string {
  return `${text}\n${DEFINITIONS[extensionOf(path)]?.(name)}\n`;
}

/** Up to `count` source files of at most 1,000 lines, drawn from all of them. Test data is often broken on purpose. */
export function chooseEditable(root: string, paths: readonly string[], count: number): Editable[] {
  const pool = paths.filter(
    (path) => extensionOf(path) in DEFINITIONS && !/(^|\/)testdata\/|(^|\/)go\/test\/|^test\//.test(path),
  );
  const [random, chosen] = [randomNumbers(1), [] as Editable[]];
  while (chosen.length < count && pool.length > 0) {
    const [path = ""] = pool.splice(random(pool.length), 1);
    const bytes = readFileSync(join(root, path));
    const text = bytes.toString();
    if (text.split("\n").length <= MAX_LINES - 5 && bytes.equals(Buffer.from(text)))
      chosen.push({ path, text });
  }
  if (chosen.length === 0) throw new Error(`${root} has no source file to edit.`);
  return chosen;
}
