import type { CorpusFile } from "../../core/corpus.js";
import type { Plan } from "./plan.js";
import type { Sheets } from "./sheet.js";
import { addMainSignatures } from "./signatures.js";

const README = /^readme(\.(md|rst|txt|adoc))?$/i;
const MANIFEST = /^(package\.json|pyproject\.toml|Cargo\.toml|go\.mod)$/;
const README_SHARE = 0.15;
const MANIFEST_SHARE = 0.05;

/** For a repository that does not fit, when there is nothing to go by: what it says of itself, and its main signatures. */
export async function addOverview(
  plan: Plan,
  sheets: Sheets,
  files: readonly CorpusFile[],
  limit: number,
): Promise<void> {
  const leading = [
    { pattern: README, share: README_SHARE, reasons: ["the project's README"] },
    { pattern: MANIFEST, share: MANIFEST_SHARE, reasons: ["the project's manifest"] },
  ];
  for (const { pattern, share, reasons } of leading) {
    for (const sheet of await sheets.withText(files.filter(({ path }) => pattern.test(path)).slice(0, 1))) {
      plan.addLeadingLines({ sheet, reasons }, sheet.lines.all, plan.used + limit * share);
    }
  }
  const reasons = ["a main file of the project"];
  await addMainSignatures(plan, sheets, { files, reasons }, limit);
}
