import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { noticesOf } from "../../src/core/notice.js";
import { formatBytes } from "../../src/text/wording.js";
import { api, type Replies, useWorkspace } from "../api/client.js";
import { indexProgress, isIndexBusy } from "../api/live.js";
import { Bar } from "../parts/controls.js";
import { Failure, Loading, Message, Warnings } from "../parts/notices.js";
import { formatDuration, formatNumber, percent, plural } from "../parts/wording.js";
import { useStore } from "../state/store.js";
import { useHasTeam } from "../team/scope.js";
import { TeamCard } from "../team/team-card.js";
import { IndexCard } from "./index-card.js";
import { Languages, Skipped } from "./lists.js";
import { Steps } from "./progress.js";
import { RecentQueries } from "./recent-queries.js";

type Status = Replies["getStatus"];

export function StatusView(): ReactNode {
  const [workspace, hasTeam] = [useWorkspace(), useHasTeam()];
  return (
    <div className="status">
      {workspace !== "" && <WorkspaceStatus />}
      {hasTeam && <TeamCard />}
    </div>
  );
}

function WorkspaceStatus(): ReactNode {
  const [workspace, isBusy] = [useWorkspace(), isIndexBusy(useStore(indexProgress))];
  const {
    data: status,
    error,
    refetch,
  } = useQuery({
    queryKey: ["status", workspace],
    queryFn: ({ signal }) => api.context.getStatus.query({ workspace }, { signal }),
    staleTime: 0,
    refetchInterval: isBusy ? 3000 : 10_000,
  });
  return (
    <>
      <Failure error={error} retry={refetch} />
      {!status && !error && <Loading title="Looking at the workspace…" />}
      {!status && <Steps />}
      {status && (
        <>
          <Warnings notices={noticesOf(status)} />
          <IndexCard status={status} />
          <Figures status={status} />
          <div className="columns">
            <Languages counts={status.languages} />
            <Skipped skipped={status.skipped} partlyParsed={status.partlyParsed} />
          </div>
          <RecentQueries />
        </>
      )}
    </>
  );
}

function Figures({
  status: { vectors, metrics, storage, files, pending, sizeBytes },
}: {
  status: Status;
}): ReactNode {
  const [chunks, lookups] = [vectors.embedded + vectors.missing, metrics.cacheHits + metrics.cacheMisses];
  // Indexing stores files in batches, so between batches only the progress report counts them.
  const step = useStore(indexProgress).steps.find(({ stage }) => stage === "indexing");
  const done = Math.max(files - pending, step ? files - (step.total - step.done) : 0);
  // Chunks are counted only for indexed files, so the coverage is scaled by their share.
  const indexed = files === 0 ? 1 : 1 - pending / files;
  const coverage = vectors.state === "complete" ? 1 : (vectors.embedded / (chunks || 1)) * indexed;
  const isOff = vectors.state === "off";
  return (
    <div className="figures">
      <Figure title="Files indexed" value={formatNumber(done)} share={files === 0 ? 1 : done / files}>
        of {formatNumber(files)}, with {formatBytes(sizeBytes)} of text
      </Figure>
      <Figure title="Vector coverage" value={isOff ? "Off" : percent(coverage)} share={isOff ? 0 : coverage}>
        {isOff ? (
          "Search goes by words, links and history"
        ) : (
          <Message text={vectors.problem ?? `${plural(vectors.embedded, "chunk")}, by ${vectors.embedder}`} />
        )}
      </Figure>
      <Figure
        title="Cache hit rate"
        value={lookups > 0 ? percent(metrics.cacheHitRate) : "–"}
        share={metrics.cacheHitRate}
      >
        of {plural(lookups, "lookup")}. {formatBytes(storage.memoryBytes)} is in memory
      </Figure>
      <Figure
        title="Average search"
        value={metrics.totalSearches > 0 ? formatDuration(metrics.avgSearchTime) : "–"}
      >
        {formatNumber(metrics.totalSearches)} so far
        {metrics.totalContextsGenerated > 0 &&
          `. An average pack takes ${formatDuration(metrics.avgContextTime)}`}
      </Figure>
    </div>
  );
}

function Figure({
  title,
  value,
  share,
  children,
}: {
  title: string;
  value: string;
  share?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="card figure" aria-label={title}>
      <h2 className="heading">{title}</h2>
      <p className="figure-value">{value}</p>
      {share !== undefined && <Bar share={share} />}
      <p className="muted">{children}</p>
    </section>
  );
}
