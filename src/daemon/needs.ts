import type { Call } from "../service/callable.js";

/**
 * Decides what to keep ready after a call. Only a call that ranks needs the whole index and the embedding model. A call
 * that only reports or erases needs nothing.
 */
export function needOf({ method, request = {} }: Call): "index" | "files" | undefined {
  const { task, files, ref, retrievers } = request as {
    task?: string;
    files?: string[];
    ref?: string;
    retrievers?: string[];
  };
  if (method === "index") return files?.length ? "files" : "index";
  if (/^(clear|getStatus|getQueries|getTeam|manageIssues)$|Selections?$/.test(method)) return undefined;
  const ranks = task !== undefined || /^(search|buildImplementation|buildIssue)$/.test(method);
  return ranks && ref === undefined && (retrievers?.includes("semantic") ?? true) ? "index" : "files";
}
