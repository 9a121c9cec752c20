import { readFileSync, writeFileSync } from "node:fs";

const originals = new Map<string, Buffer>();

/** Writes a file that `restoreFiles` will put back. */
export function editFile(file: string, text: string): void {
  if (!originals.has(file)) originals.set(file, readFileSync(file));
  writeFileSync(file, text);
}

export function restoreFiles(): void {
  for (const [file, bytes] of originals) writeFileSync(file, bytes);
  originals.clear();
}

/** Adds a comment inside a function near the middle of the file. The comment is unique, so no cache has the result. */
export function addComment(file: string): void {
  const lines = readFileSync(file, "utf8").split("\n");
  const found = lines.findIndex((line, at) => at >= lines.length / 2 && /^\s+return\b/.test(line));
  const indent = /^\s*/.exec(lines[found] ?? "")?.[0];
  const comment = `${indent}${file.endsWith(".py") ? "#" : "//"} Edited at ${Date.now()}.`;
  editFile(file, lines.toSpliced(Math.max(found, 0), 0, comment).join("\n"));
}
