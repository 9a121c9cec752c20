import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { GitCompare } from "lucide-react";
import type { ReactNode } from "react";
import { noticesOf } from "../../src/core/notice.js";
import { api, type Inputs, queryClient, type Replies, useWorkspace } from "../api/client.js";
import { Actions } from "../compose/actions.js";
import { Budget } from "../compose/budget.js";
import { changesOf, reviewCommandFor } from "../compose/command.js";
import { OutputFields } from "../compose/output-fields.js";
import { Prompt } from "../compose/prompt.js";
import { isAboutSecrets, Redactions } from "../compose/redactions.js";
import { outputOf } from "../compose/use-preview.js";
import { Picker, TextField } from "../parts/controls.js";
import { Empty, Failure, Loading, Spinner, Warnings } from "../parts/notices.js";
import { type ListedPlace, rowsOf, TabbedLists } from "../parts/place-list.js";
import { escapeControls, formatNumber, plural } from "../parts/wording.js";
import { currentRoute, edit, useRoute } from "../state/route.js";
import { useDebounced } from "../state/typing.js";

type Review = Replies["review"];

const TYPING_MS = 400;

function optionsFor(request: Inputs["review"]): {
  queryKey: unknown[];
  staleTime: number;
  queryFn(call: { signal: AbortSignal }): Promise<Review>;
} {
  return {
    queryKey: ["review", request],
    // The server sends no event for a commit or for staging, so a review is always stale.
    staleTime: 0,
    queryFn: ({ signal }) => api.page.review.query(request, { signal }),
  };
}

export function ReviewView(): ReactNode {
  const [workspace, route] = [useWorkspace(), useRoute()];
  const request = { workspace, ...changesOf(route), ...outputOf(route), useWorkingSet: false };
  const settled = useDebounced(request, TYPING_MS);
  const { data, error, isFetching, refetch } = useQuery({
    ...optionsFor(settled),
    placeholderData: keepPreviousData,
  });
  const review = error ? undefined : data;
  const isBehind = isFetching || settled !== request;
  const hasChanges = review !== undefined && review.details.stats.files > 0;
  return (
    <div className="compose review">
      <section className="pane task" aria-label="Changes and budget">
        <div className="options">
          <Picker
            label="Changes"
            blank="branch"
            options={["staged", "commit"]}
            value={route.changes}
            onChange={(changes) => edit({ changes })}
          />
          {route.changes !== "staged" && (
            <TextField
              label={route.changes === "commit" ? "Commit" : "Base"}
              placeholder={route.changes === "commit" ? "HEAD" : "The main branch, or A..B"}
              value={route.revision}
              onText={(revision) => edit({ revision })}
            />
          )}
        </div>
        <div className="options">
          <OutputFields usualBudget={review?.maxTokens} />
        </div>
        <Failure error={error} retry={refetch} />
        {hasChanges && <Budget preview={review} rest="Diff and notes" />}
      </section>
      <section className="pane contents" aria-label="What has changed">
        <Warnings
          notices={noticesOf(review).filter((each) => !isAboutSecrets(each))}
          maxTokens={review?.maxTokens}
        />
        {hasChanges && <Details details={review.details} />}
      </section>
      <section className="pane output" aria-label="Prompt" aria-busy={isBehind}>
        <div className="pane-head">
          <h2>Prompt</h2>
          {isBehind && <Spinner />}
          <Actions
            isWanted={hasChanges}
            text={async () => (await queryClient.fetchQuery(optionsFor(request))).text}
            command={() => reviewCommandFor(workspace, currentRoute())}
          />
        </div>
        {hasChanges && <Redactions preview={review} canLeaveOut={false} />}
        {hasChanges && <Prompt preview={review} />}
        {!review && !error && <Loading title="Reading the changes…" />}
        {(error || review) && !hasChanges && (
          <Empty icon={GitCompare} title={error ? "No review could be made" : "There is nothing to review"}>
            {review && (
              <button type="button" onClick={() => edit({ changes: "commit", revision: "" })}>
                Review the last commit
              </button>
            )}
          </Empty>
        )}
      </section>
    </div>
  );
}

function placeAt(path: string, line: number | undefined, note: string): ListedPlace {
  return { path, note, target: path, ...(line && { suffix: `:${line}`, spot: { lines: String(line) } }) };
}

function Details({ details }: { details: Review["details"] }): ReactNode {
  const { description, stats, changedFiles, forgotten, callers, tests } = details;
  const sizeOf = ({ additions, deletions }: typeof stats | (typeof changedFiles)[number]): string =>
    `+${formatNumber(additions)} −${formatNumber(deletions)}`;
  const lists: Record<string, ListedPlace[]> = {
    "Maybe forgotten": forgotten.map(({ path, line, reason }) => placeAt(path, line, reason)),
    Changed: changedFiles.map((file) => ({
      path: file.path,
      note: `${file.status}, ${file.binary ? "binary" : sizeOf(file)}`,
      target: file.status === "deleted" || file.binary ? undefined : file.path,
    })),
    Callers: callers.map(({ path, line, uses }) => placeAt(path, line, `uses ${uses}`)),
    Tests: tests.map(({ path, depth }) => placeAt(path, undefined, `${plural(depth, "step")} from a change`)),
  };
  return (
    <>
      <p className="summary">
        {escapeControls(description)}: {plural(stats.files, "file")}, {sizeOf(stats)}
      </p>
      <TabbedLists
        lists={Object.entries(lists).map(([title, places]) => ({ title, items: rowsOf(places) }))}
      />
    </>
  );
}
