import { messageOf } from "../../core/errors.js";
import { RuleList, type RuleListOptions } from "../../text/rule-list.js";
import { readRuleText } from "./rule-sources.js";

/** `excludes` is `info/exclude`, or the user's own file for all repositories. */
export type RuleFileKind = ".aiignore" | ".gitignore" | "excludes";

/** Git follows no link in the place of a folder's `.gitignore`. The user's own file is often one. */
export function followsLink(kind: RuleFileKind): boolean {
  return kind !== ".gitignore";
}

/** What cannot be read of git's rules is left out. What an unreadable .aiignore protects is unknown, so it protects everything. */
export function readRuleFile(
  file: string,
  kind: RuleFileKind,
  place: Omit<RuleListOptions, "isFile">,
  warn: (message: string) => void,
): RuleList {
  const { source } = place;
  const protects = kind === ".aiignore";
  const report = (where: string, cause: string, outcome: string): void =>
    warn(
      `${where} cannot be read (${cause}), so ${protects ? "everything in its folder is left out" : outcome}.`,
    );
  const standIn = (): RuleList =>
    new RuleList(protects ? ["*"] : [], { ...place, source: `${source} (unreadable)`, isFile: false });

  let lines: string[];
  try {
    lines = readRuleText(file, followsLink(kind)).split("\n");
  } catch (error) {
    report(source, messageOf(error), "its rules do not apply");
    return standIn();
  }
  const garbled = lines.findIndex((line) => line.includes("\0"));
  if (garbled >= 0) {
    const cause = "it has a NUL byte, as a line that was added in UTF-16 does";
    report(`${source}:${garbled + 1}`, cause, "only the lines without one apply");
    if (protects) return standIn();
  }
  const list = new RuleList(lines, { ...place, isFile: true });
  // Git passes over its own files' mistakes, and many have some.
  const [mistake] = protects ? list.mistakes : [];
  if (mistake) warn(`${source}:${mistake.line} may not match what it is meant to: ${mistake.cause}.`);
  return list;
}
