import type { ReactNode } from "react";
import type { Progress } from "../../src/core/run.js";
import { indexProgress } from "../api/live.js";
import { formatNumber, percent } from "../parts/wording.js";
import { useStore } from "../state/store.js";

export const STAGE_LABELS: Readonly<Record<Progress["stage"], string>> = {
  reading: "Reading",
  parsing: "Parsing",
  indexing: "Indexing",
  linking: "Linking",
  counting: "Counting",
  waiting: "Waiting",
  downloading: "Downloading the model",
  embedding: "Embedding",
  sending: "Sending to the embedder",
  syncing: "Syncing issues",
  pushing: "Pushing to the team index",
};

export function Steps(): ReactNode {
  return useStore(indexProgress).steps.map(({ stage, done, total }) => (
    <label key={stage} className="step">
      <span>{STAGE_LABELS[stage]}</span>
      <progress value={done} max={total} />
      <span className="muted">
        {stage === "downloading" ? percent(done / total) : `${formatNumber(done)} of ${formatNumber(total)}`}
      </span>
    </label>
  ));
}
