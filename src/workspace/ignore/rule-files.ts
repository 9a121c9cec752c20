import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf } from "../../core/errors.js";
import { RuleList, type RulePlace } from "../../text/rule-list.js";
import { type FilterMacros, parseEncryption } from "./encryption.js";
import { AI_RULE_FILES, type PRIVACY_FILES } from "./file-names.js";
import { intendedPatterns } from "./intended-patterns.js";
import { isPresent, readRuleText } from "./rule-sources.js";

/** `excludes` and `attributes` are the files in git's `info` folder, and the user's global files. */
export type RuleFileKind =
  ".aiignore" | (typeof PRIVACY_FILES)[number] | ".gitignore" | "excludes" | ".gitattributes" | "attributes";

/**
 * Git does not follow a symlink for a folder's `.gitignore` or `.gitattributes`. The user's
 * global files are often symlinks.
 */
export function followsLink(kind: RuleFileKind): boolean {
  return !kind.startsWith(".git");
}

function readFromDisk(file: string, kind: RuleFileKind): string {
  if (AI_RULE_FILES.includes(kind) && !existsSync(file) && isPresent(file))
    throw new Error("it is a broken link");
  return readRuleText(file, followsLink(kind));
}

/**
 * Reads and parses a rule file. An unreadable file hides everything that it could cover, since its rules are
 * unknown. `read` returns the file's text.
 */
export function readRuleFile(
  file: string,
  kind: RuleFileKind,
  { macros, ...place }: RulePlace & { macros?: FilterMacros },
  warn: (message: string) => void,
  read = (): string => readFromDisk(file, kind),
): RuleList {
  const { source } = place;
  const isGitIgnore = kind === ".gitignore" || kind === "excludes";
  const fallback = (where: string, cause: string, protects = true): RuleList => {
    const hidden = isGitIgnore ? "every untracked file that it covers" : "everything in its folder";
    warn(
      `${where} cannot be read (${cause}), so ${protects ? `${hidden} is left out` : "its rules do not apply"}.`,
    );
    return new RuleList(protects ? ["*"] : [], { ...place, source: `${source} (unreadable)`, isFile: false });
  };

  let text: string;
  try {
    text = read();
  } catch (error) {
    // Under `sudo`, the user's global files may be sought in an inaccessible folder,
    // whether or not they exist.
    const isOutOfReach = !kind.startsWith(".") && codeOf(error) === "EACCES" && !existsSync(file);
    return fallback(source, messageOf(error), !isOutOfReach);
  }
  if (kind === ".gitattributes" || kind === "attributes") return parseEncryption(text, place, macros);
  if (kind === ".aiexclude" && text.trim() === "") {
    warn(`${source} is empty, which Gemini takes to hide its whole folder, so everything there is left out.`);
    return new RuleList(["*"], { ...place, source: `${source} (empty)`, isFile: false });
  }
  const lines = text.split("\n");
  const garbled = lines.findIndex((line) => line.includes("\0"));
  if (garbled >= 0) {
    const [where, cause] = [
      `${source}:${garbled + 1}`,
      "it has a NUL byte, as a line that was added in UTF-16 does",
    ];
    if (!isGitIgnore) return fallback(where, cause);
    warn(`${where} cannot be read (${cause}), so only the lines without one apply.`);
  }
  // Mistakes in git's own files are not reported, because git ignores them and they are common.
  if (isGitIgnore) return new RuleList(lines, { ...place, isFile: true });
  const list = new RuleList(lines, {
    ...place,
    isFile: true,
    intentionOf: (line) => intendedPatterns(line, dirname(file)),
  });
  const [mistake] = list.mistakes;
  if (mistake) warn(`${source}:${mistake.line} may not match what it is meant to: ${mistake.cause}.`);
  return list;
}
