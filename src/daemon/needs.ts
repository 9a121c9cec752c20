import type { Call } from "../service/callable.js";

/**
 * What is worth keeping ready after a call. Only a call that ranks has asked for the whole index, and for the
 * model that goes with it. A call that only reports or erases has asked for nothing.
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
