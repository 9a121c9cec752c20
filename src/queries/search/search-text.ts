import { issueLine } from "../../builders/issue-text.js";
import { fullPath } from "../../core/team-paths.js";
import { describeChains } from "../../pack/flow/hops.js";
import { describePlan } from "../../pack/phases/plan-text.js";
import { describeAssessment } from "../../rank/confidence.js";
import { shorten } from "../../text/lines.js";
import { escapeControls, listSome, plural, printablePath } from "../../text/wording.js";
import type { SearchResult, SimilarCommit } from "./result.js";
import type { Found } from "./search.js";

export interface SearchStyle {
  full?: boolean;
  /** Gives the lines that say why a result is there. */
  explain?(result: SearchResult): string[];
}

const SYMBOLS_LISTED = 4;
const LINE_LENGTH = 160;

/** Formats a search as text: the flow, the results, a phase's facts, commits, issues and the confidence. */
export function describeSearch(reply: Found, style: SearchStyle): string {
  const { results, flow, plan, commits, issues } = reply;
  // A plan's past changes are these same commits.
  const listed = plan?.pastChanges ? [] : commits;
  return [
    flow ? `Flow:\n${describeChains(flow)}\n` : "",
    ...results.map((result) => describeResult(result, style)),
    plan ? describePlan(plan) : "",
    listed.length > 0 ? `Similar commits:\n${listed.map(describeCommit).join("")}` : "",
    issues.length > 0
      ? `Related issues:\n${issues.map((issue) => `  ${printable(issueLine(issue))}\n`).join("")}`
      : "",
    results.length > 0 ? `${describeAssessment(reply).join("\n")}\n` : "",
  ]
    .filter((part) => part !== "")
    .join("\n");
}

function describeResult(result: SearchResult, { full, explain }: SearchStyle): string {
  const { startLine, endLine, chunkType, facet } = result;
  const heading = [
    `${printablePath(fullPath(result))}:${startLine}-${endLine}`,
    facet && facet !== "match" ? `[${facet}]` : "",
    chunkType,
    shorten(listSome(mainSymbols(result), SYMBOLS_LISTED), LINE_LENGTH),
  ];
  const lines = result.content.replace(/\n$/, "").split("\n");
  const numbered = (line: number, text: string): string => `${String(line).padStart(6)}: ${text}`.trimEnd();
  const body = full
    ? lines.map((text, index) => numbered(startLine + index, text))
    : result.bestLines.map((line) =>
        numbered(line, shorten(lines[line - startLine]?.trim() ?? "", LINE_LENGTH)),
      );
  const sum = explain?.(result).map((line) => `    ${line}`) ?? [];
  return [heading.filter(Boolean).join("  "), ...body, ...sum].map((line) => `${printable(line)}\n`).join("");
}

/** Drops redundant names. A chunk of a type is named by the type, and any other chunk by the members. */
function mainSymbols({ symbols, chunkType }: SearchResult): string[] {
  const isMember = (name: string, owner: string): boolean => name.startsWith(`${owner}.`);
  const isType = ["class", "interface", "schema"].includes(chunkType);
  return symbols.filter(
    (name) => !symbols.some((other) => (isType ? isMember(name, other) : isMember(other, name))),
  );
}

function describeCommit({ id, time, author, subject, paths }: SimilarCommit): string {
  const day = new Date(time).toJSON()?.slice(0, 10) ?? "undated";
  return `  ${printable(`${id.slice(0, 8)} ${day} ${subject} (${author}, ${plural(paths.length, "file")})`)}\n`;
}

/** Escapes control characters, except tabs, which indent some code. */
export function printable(line: string): string {
  return line.split("\t").map(escapeControls).join("\t");
}
