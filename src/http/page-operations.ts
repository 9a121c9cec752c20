import { fullPath } from "../core/team-paths.js";
import type { Breakdown } from "../pack/breakdown.js";
import type { Omission } from "../pack/plan/plan.js";
import type { GeneratedContext } from "../service/context.js";
import { REQUESTS } from "../service/requests.js";
import { NO_OPTIONS, operation } from "./operations.js";

/** A pack without its maps and its second copy of the code, which at 100,000 files are megabytes. */
export interface Preview {
  text: string;
  totalTokens: number;
  maxTokens?: number;
  tokenizer: string;
  index: "complete" | "partial";
  breakdown?: Breakdown;
  /** Those with source, and then those with signatures only, each best first. */
  files: { path: string; reasons: string[] }[];
  /** The first omissions. */
  omitted: Omission[];
  omittedCount: number;
  warnings: string[];
}

const MAX_OMISSIONS = 100;

function previewOf({ text, selectedFiles, metadata }: GeneratedContext): Preview {
  const { totalTokens, maxTokens, tokenizer, index, breakdown, signatureFiles, omitted, warnings } = metadata;
  return {
    ...{ text, totalTokens, maxTokens, tokenizer, index, breakdown, warnings },
    files: [...selectedFiles.map((file) => ({ ...file, path: fullPath(file) })), ...signatureFiles].map(
      ({ path, reasons }) => ({ path, reasons }),
    ),
    omitted: omitted.slice(0, MAX_OMISSIONS),
    omittedCount: omitted.length,
  };
}

/** What the web page needs, beyond the operations that REST has too. */
export const PAGE_OPERATIONS = {
  preview: operation(
    "A pack, with where its tokens go",
    REQUESTS.context,
    async (service, workspace, request, options) =>
      previewOf(await service.generateContext(workspace, { ...request, explain: true }, options)),
  ),
  folder: operation("One level of the tree", REQUESTS.folder, (service, ...rest) =>
    service.getFolder(...rest),
  ),
  file: operation("One file's text and symbols", REQUESTS.file, (service, ...rest) =>
    service.getFile(...rest),
  ),
  queries: operation("The latest searches and tasks", REQUESTS.queries, (service, ...rest) =>
    service.getQueries(...rest),
  ),
  progress: operation("What is being indexed", NO_OPTIONS, (service, workspace) =>
    service.getProgress(workspace),
  ),
  selections: operation("The saved selections", NO_OPTIONS, (service, workspace, _, options) =>
    service.getSelections(workspace, options),
  ),
  saveSelection: operation("Save a selection", REQUESTS.saveSelection, (service, ...rest) =>
    service.saveSelection(...rest),
  ),
  deleteSelection: operation("Delete a selection", REQUESTS.deleteSelection, (service, ...rest) =>
    service.deleteSelection(...rest),
  ),
};
