import type { Notice } from "../core/notice.js";
import { fullPath } from "../core/team-paths.js";
import type { Breakdown } from "../pack/breakdown.js";
import type { Omission } from "../pack/plan/plan.js";
import type { Assessment } from "../rank/confidence.js";
import type { SecretFinding } from "../secrets/guard.js";
import type { GeneratedContext } from "../service/calls/pack.js";
import { REQUESTS } from "../service/requests.js";
import { NO_OPTIONS, operation } from "./operations.js";

/** A pack without its maps and its second copy of the code, which take megabytes in a large repository. */
export interface Preview extends Partial<Assessment> {
  text: string;
  totalTokens: number;
  maxTokens?: number;
  tokenizer: string;
  index: "complete" | "partial";
  breakdown?: Breakdown;
  /** The files with source, and then the files with signatures only. Each group is sorted best first. */
  files: { path: string; reasons: string[] }[];
  /** The first omissions. Near misses come before the others. */
  omitted: Omission[];
  omittedCount: number;
  secrets: SecretFinding[];
  warnings: string[];
  notices?: Notice[];
}

const MAX_OMISSIONS = 100;
const FOR_PREVIEW = { explain: true, symbols: false };

function previewOf({ text, selectedFiles, metadata }: GeneratedContext): Preview {
  const { totalTokens, maxTokens, tokenizer, index, breakdown, signatureFiles, omitted, warnings } = metadata;
  const { confidence, unmatched, secrets, notices } = metadata;
  const isNearMiss = ({ target }: Omission): number => Number(target !== undefined);
  return {
    ...{ text, totalTokens, maxTokens, tokenizer, index, breakdown, warnings },
    ...{ confidence, unmatched, secrets, notices },
    files: [...selectedFiles.map((file) => ({ ...file, path: fullPath(file) })), ...signatureFiles].map(
      ({ path, reasons }) => ({ path, reasons }),
    ),
    omitted: omitted.toSorted((a, b) => isNearMiss(b) - isNearMiss(a)).slice(0, MAX_OMISSIONS),
    omittedCount: omitted.length,
  };
}

/** The operations that only the web page uses. */
export const PAGE_OPERATIONS = {
  preview: operation(
    "A pack, with where its tokens go",
    REQUESTS.context,
    async (service, workspace, request, options) =>
      previewOf(await service.generateContext(workspace, { ...request, ...FOR_PREVIEW }, options)),
  ),
  review: operation(
    "A review, with where its tokens go",
    REQUESTS.review,
    async (service, workspace, request, options) => {
      const review = await service.buildReview(workspace, { ...request, ...FOR_PREVIEW }, options);
      return { ...previewOf(review), details: review.details };
    },
  ),
  followChoices: operation("Where the chosen code is now", REQUESTS.followChoices, (service, ...rest) =>
    service.followChoices(...rest),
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
