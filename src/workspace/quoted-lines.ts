import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { getOrCreate } from "../core/collections.js";
import { unlessSystemError } from "../core/errors.js";
import { baseName } from "../core/paths.js";
import type { Steps } from "../core/steps.js";
import { decodeText } from "../text/decode.js";
import { plural } from "../text/wording.js";
import { readPart } from "./file-bytes.js";
import { listHiddenFiles } from "./hidden-files.js";
import type { Rules } from "./ignore/rules.js";
import type { WorkingTree } from "./working-tree.js";

/** A shorter line, such as `return null;`, reveals nothing about its file. */
const MIN_LENGTH = 14;
const MAX_READ = { files: 200, bytes: 1024 * 1024 };
const MARKER = "[a line of an ignored file]";

/**
 * Removes from a tool's output the lines that it quotes from private files, as a compiler or a traceback
 * does. Lines of files that only git ignores are kept, since a failure often lies in generated code.
 */
export function* withoutQuotedLines(
  rules: Rules,
  output: string,
  tree?: WorkingTree,
): Steps<{ output: string; warnings: string[] }> {
  const words = new Set(stripVTControlCharacters(output).split(/[\s/\\:;,'"`()[\]<>]+/));
  const named = (yield* listHiddenFiles(rules, tree)).filter(
    ({ path, isByGit }) => !isByGit && words.has(baseName(path)),
  );
  // A quoted line has a margin before it, so it is looked up by its end.
  const byEnd = new Map<string, string[]>();
  for (const { path, size } of named.slice(0, MAX_READ.files)) {
    yield;
    const bytes = unlessSystemError(() =>
      readPart(join(rules.root, path), 0, Math.min(size, MAX_READ.bytes)),
    );
    for (const line of new Set((bytes && decodeText(bytes))?.text.split("\n").map((each) => each.trim())))
      if (line.length >= MIN_LENGTH) getOrCreate(byEnd, line.slice(-MIN_LENGTH), () => []).push(line);
  }
  if (byEnd.size === 0) return { output, warnings: [] };
  let count = 0;
  const cleaned = output.replace(/[^\r\n]+/g, (line) => {
    const plain = stripVTControlCharacters(line).trimEnd();
    const quoted = byEnd.get(plain.slice(-MIN_LENGTH))?.find((each) => plain.endsWith(each));
    if (!quoted) return line;
    count++;
    return plain.slice(0, -quoted.length) + MARKER;
  });
  const warning = `Left out of the output: ${plural(count, "line")} that it quotes from ignored files.`;
  return { output: cleaned, warnings: count > 0 ? [warning] : [] };
}
