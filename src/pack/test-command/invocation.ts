import type { Manifest, Manifests } from "../manifests/manifests.js";

/** A program with its arguments, and the folder to run it in. */
export interface Invocation {
  folder: string;
  words: string[];
  /** Assignments such as `TZ=UTC`, which need no quotes. */
  environment?: string[];
}

export interface TestFile {
  path: string;
  text(): Promise<string>;
  /** The manifests for the file's language in its folder and above, nearest first. */
  above: readonly [Manifest, ...Manifest[]];
  manifests: Manifests;
}

export type TestRunner = (test: TestFile) => Invocation | undefined | Promise<Invocation | undefined>;

/** Returns a path relative to a folder above it, in a form that no program can mistake for a flag. */
export function operandFrom(folder: string, path: string): string {
  const relative = folder === "" ? path : path.slice(folder.length + 1);
  return /^[-+@]/.test(relative) ? `./${relative}` : relative;
}
