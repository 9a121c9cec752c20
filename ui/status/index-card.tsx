import { useMutation } from "@tanstack/react-query";
import { RefreshCw, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { noticesOf } from "../../src/core/notice.js";
import { formatBytes } from "../../src/text/wording.js";
import { api, type Replies, useWorkspace } from "../api/client.js";
import { indexProgress, isIndexBusy, refresh } from "../api/live.js";
import { Confirm } from "../parts/controls.js";
import { NotDone, Spinner, Warnings } from "../parts/notices.js";
import { formatAge, formatDuration, plural } from "../parts/wording.js";
import { useStore } from "../state/store.js";
import { Steps } from "./progress.js";

type Action = "update" | "reindex" | "clear";

const QUESTIONS = {
  reindex: {
    title: "Index every file again?",
    action: "Index again",
    children:
      "Every file is parsed and embedded again, which can take minutes. A remote embedder charges for that.",
  },
  clear: {
    title: "Clear the index?",
    action: "Clear the index",
    children:
      "The next search or task builds it again. Your files, saved selections and query log stay as they are.",
  },
};

async function perform(workspace: string, action: Action): Promise<{ text: string; warnings: string[] }> {
  if (action === "clear")
    return { ...(await api.context.clearIndex.mutate({ workspace })), text: "The index was cleared." };
  const { files, durationMs, warnings } = await api.context.indexFiles.mutate({
    workspace,
    force: action === "reindex",
  });
  return { text: `Indexed ${plural(files, "file")} in ${formatDuration(durationMs)}.`, warnings };
}

export function IndexCard({ status }: { status: Replies["getStatus"] }): ReactNode {
  const { state, pending, commitSha, updatedAt, storage, watch, vectors } = status;
  const [workspace, now] = [useWorkspace(), useStore(indexProgress)];
  const [confirming, setConfirming] = useState<keyof typeof QUESTIONS>();
  const acting = useMutation({
    mutationFn: (action: Action) => perform(workspace, action),
    onSettled: () => void refresh(),
  });
  const { mutate, data, variables, isPending } = acting;
  const isBusy = isPending || isIndexBusy(now);
  const isWhole = state === "current" && (vectors.state === "off" || vectors.state === "complete");
  const titles = {
    current: "The index is up to date",
    stale: `The index is ${plural(pending, "file")} behind`,
    empty: "The index is not built yet",
  };
  const facts = {
    Workspace: status.workspace,
    Commit: commitSha?.slice(0, 12) ?? "None",
    Changes:
      watch.problem ??
      (watch.folders > 0 ? `Watching ${plural(watch.folders, "folder")}` : "Found by scanning"),
    Updated: updatedAt === undefined ? "Never" : formatAge(updatedAt),
    "On disk": `${formatBytes(storage.indexBytes)}, and ${formatBytes(storage.cacheBytes)} of shared cache, in ${storage.home}`,
  };
  return (
    <section className="card index" aria-label="Index">
      <div className="index-head">
        {isBusy ? <Spinner /> : <span className={state === "current" ? "dot live" : "dot behind"} />}
        <h2>{isBusy ? "Indexing…" : titles[state]}</h2>
        <div className="actions">
          {!isWhole && !isBusy && (
            <button type="button" className="primary" onClick={() => mutate("update")}>
              Finish the index
            </button>
          )}
          <button
            type="button"
            disabled={isPending}
            title="Parse every file again, even if it is cached"
            onClick={() => setConfirming("reindex")}
          >
            <RefreshCw /> Reindex
          </button>
          <button type="button" disabled={isPending} onClick={() => setConfirming("clear")}>
            <Trash2 /> Clear
          </button>
        </div>
      </div>
      <Steps />
      <NotDone
        what={variables === "clear" ? "The index was not cleared." : "The index was not updated."}
        action={acting}
      />
      <Warnings notices={noticesOf(data)} />
      <p role="status">{(variables !== "clear" || (state === "empty" && !isBusy)) && data?.text}</p>
      <dl className="facts">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {confirming && (
        <Confirm
          {...QUESTIONS[confirming]}
          onConfirm={() => mutate(confirming)}
          onClose={() => setConfirming(undefined)}
        />
      )}
    </section>
  );
}
