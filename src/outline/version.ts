import { readFileSync } from "node:fs";
import { brokenInstall, grammarFile, PLAIN_TEXT, VERSIONS_FILE } from "./installed.js";

let versions: Map<string, string> | undefined;

/**
 * Returns the version that keys stored outlines. It changes whenever the same text
 * could get a different outline.
 */
export function outlineVersion(grammar: string | undefined): string {
  versions ??= readVersions();
  const version = versions.get(grammar ?? PLAIN_TEXT);
  if (version === undefined) throw brokenInstall(`the ${grammar ?? PLAIN_TEXT} version`, "it is not listed.");
  return version;
}

function readVersions(): Map<string, string> {
  try {
    return new Map(Object.entries<string>(JSON.parse(readFileSync(grammarFile(VERSIONS_FILE), "utf8"))));
  } catch (error) {
    throw brokenInstall("the grammars' versions", error);
  }
}
