import { useEffect } from "react";
import { Store } from "../state/store.js";
import { api, isUnreachable, queryClient, type Replies } from "./client.js";
import { send, urlOf } from "./session.js";

const [RETRY_MS, POLL_MS] = [1500, 700];
/** The server sends a heartbeat every five seconds, so a stream that is silent for this long is dead. */
const SILENCE_MS = 20_000;

export const isServerLost = new Store(false);
/** The latest warning from the server's background work. */
export const serverWarning = new Store("");
/** Why the server refuses the event stream, if it does. */
export const streamProblem = new Store("");
export const indexProgress = new Store<Replies["getProgress"]>({ isIndexing: false, steps: [] });

export function isIndexBusy({ isIndexing, steps }: Replies["getProgress"]): boolean {
  return isIndexing || steps.length > 0;
}

/**
 * Keeps the page up to date with the workspace. A hidden tab disconnects, because a browser allows only six connections
 * to a server.
 */
export function useLiveUpdates(workspace: string): void {
  useEffect(() => {
    let controller = new AbortController();
    const reconnect = (): void => {
      controller.abort();
      controller = new AbortController();
      if (!document.hidden) {
        if (workspace !== "") void listen(workspace, controller.signal);
        void pollProgress(workspace, controller.signal);
      }
    };
    streamProblem.set("");
    serverWarning.set("");
    reconnect();
    document.addEventListener("visibilitychange", reconnect);
    return () => {
      controller.abort();
      document.removeEventListener("visibilitychange", reconnect);
    };
  }, [workspace]);
}

let refreshing: { isAskedAgain: boolean } | undefined;

/**
 * Refetches everything that is shown. Running requests may finish first, or a file that changes constantly would cancel
 * them all.
 */
export async function refresh(): Promise<void> {
  if (refreshing) {
    refreshing.isAskedAgain = true;
    return;
  }
  refreshing = { isAskedAgain: true };
  while (refreshing.isAskedAgain) {
    // A request in flight may have read the files before the change, so another round is needed.
    refreshing.isAskedAgain = queryClient.isFetching() > 0;
    await queryClient.invalidateQueries({}, { cancelRefetch: false });
    if (refreshing.isAskedAgain) await sleep(100);
  }
  refreshing = undefined;
}

function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

async function listen(workspace: string, stop: AbortSignal): Promise<void> {
  while (!stop.aborted) {
    const silence = new AbortController();
    try {
      const url = urlOf(`api/context/events?${new URLSearchParams({ workspace })}`);
      const response = await send(url, { signal: AbortSignal.any([stop, silence.signal]) });
      isServerLost.set(false);
      if (response.ok && response.body) {
        streamProblem.set("");
        // Missed events are not replayed, so every earlier answer may be stale.
        void refresh();
        await readEvents(response.body, silence);
      } else if (response.status !== 401) {
        // Another server, with other workspaces, may now be at this address.
        await queryClient.invalidateQueries({ queryKey: ["roots"] });
        const { error } = await response.json();
        if (!stop.aborted) streamProblem.set(error.message);
      }
    } catch {
      // Whatever broke the stream, the page reports the server as lost and reconnects.
      if (!stop.aborted) isServerLost.set(true);
    }
    await sleep(RETRY_MS);
  }
}

/** Reads server-sent events by hand, because `EventSource` cannot send a token. */
async function readEvents(body: NonNullable<Response["body"]>, silence: AbortController): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ; ) {
    const timer = setTimeout(() => silence.abort(), SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(timer));
    if (done) return;
    const events = (rest + value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) {
      const [, name, data = ""] = /^event: (\S+)\ndata: (.*)/s.exec(event) ?? [];
      if (name === "context-updated") void refresh();
      if (name === "warning") serverWarning.set(JSON.parse(data).message);
    }
  }
}

async function pollProgress(workspace: string, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    try {
      // Without a workspace there is no progress to ask for, so any call serves to check that the server is up.
      const { isIndexing, steps } = await (workspace === ""
        ? api.page.hasTeam.query(undefined, { signal }).then(() => indexProgress.value)
        : api.page.getProgress.query({ workspace }, { signal }));
      if (isServerLost.value) void refresh();
      isServerLost.set(false);
      // Counting tokens is work for the file tree, so it is not shown as indexing.
      const now = { isIndexing, steps: steps.filter(({ stage }) => stage !== "counting") };
      if (isIndexBusy(indexProgress.value) && !isIndexBusy(now)) refreshPartial();
      if (JSON.stringify(now) !== JSON.stringify(indexProgress.value)) indexProgress.set(now);
    } catch (error) {
      // A refusal is not shown here, because the event stream gets the same refusal and reports it.
      if (!signal.aborted && isUnreachable(error)) isServerLost.set(true);
    }
    await sleep(POLL_MS);
  }
}

/** Refetches the answers that were made from a partial index. */
function refreshPartial(): void {
  void queryClient.invalidateQueries({
    predicate: ({ queryKey, state }) =>
      queryKey[0] === "status" || (state.data as { index?: string } | undefined)?.index === "partial",
  });
}
