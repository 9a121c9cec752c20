import { type FromFolder, relativePath } from "../../core/current-folder.js";
import type { PathVerdict } from "../../core/files.js";
import type { Rule } from "../../text/rule-list.js";
import type { Verdict } from "./scope.js";

/** Explains the rules' verdict on an existing entry. */
export function explainVerdict(path: string, verdict: Verdict): PathVerdict {
  const { excludedBy, includedBy = verdict.unignoredBy } = verdict;
  if (excludedBy) {
    const { rule, isSensitive } = excludedBy;
    const reason = `${isSensitive ? "sensitive, since git encrypts it by" : "ignored by"} ${cite(rule)}`;
    return { path, status: "ignored", reason, rule };
  }
  if (!includedBy) return { path, status: "included", reason: "included: no rule excludes it" };
  return { path, status: "included", reason: `included by ${cite(includedBy)}`, rule: includedBy };
}

/** Rewrites a verdict's reason so that it names the rule file relative to the current folder. */
export function citedFrom(place: FromFolder, verdict: PathVerdict): PathVerdict {
  const { rule, reason } = verdict;
  if (rule?.line === undefined) return verdict;
  return {
    ...verdict,
    reason: reason.replace(cite(rule), () => cite({ ...rule, source: relativePath(place, rule.source) })),
  };
}

function cite({ source, line, pattern }: Rule): string {
  if (line !== undefined) return `${source}:${line} (${pattern})`;
  return `${source.startsWith("built-in") ? "the " : ""}${source} (${pattern})`;
}
