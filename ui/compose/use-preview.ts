import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, type Inputs, queryClient, type Replies, useWorkspace } from "../api/client.js";
import { commaListOf, type Route } from "../state/address.js";
import { useRoute } from "../state/route.js";
import { queryIds, useDebounced } from "../state/typing.js";
import { scopeOf } from "../team/request.js";
import { staleTimeOf } from "../team/scope.js";

export type Preview = Replies["preview"];
type Request = NonNullable<Inputs["preview"]>;

export interface PreviewState {
  /** False while there is no task and no chosen file to make a prompt from. */
  isWanted: boolean;
  /** The latest preview, which may belong to an earlier request. */
  preview: Preview | undefined;
  isBehind: boolean;
  error: Error | null;
  retry(): unknown;
  /** Fetches the prompt for the current request, even if it was typed too recently to be previewed. */
  text(): Promise<string>;
}

const TYPING_MS = 250;
const queryIdOf = queryIds();

/** Drops empty fields. The server validates the rest. */
function nonEmpty(fields: Readonly<Record<string, string>>): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
}

export function outputOf({ format, model, budget }: Route): object {
  return nonEmpty({ format, model, maxTokens: budget.trim() });
}

function requestOf(workspace: string, route: Route): Request | null {
  const { phase, comments, choices } = route;
  const [task, like] = [route.task.trim(), commaListOf(route.like)];
  const isChosen = choices.some(({ mode }) => mode === "full" || mode === "map");
  if (task === "" && !isChosen && like.length === 0 && route.overview === "") return null;
  const options = { ...nonEmpty({ task, phase, comments }), ...outputOf(route), like, choices };
  // Like the command, the page uses the files on disk and ignores an editor's unsaved text.
  return { ...scopeOf(workspace, route), ...options, useWorkingSet: false };
}

function optionsFor(request: Request | null): {
  queryKey: unknown[];
  staleTime: number;
  queryFn(call: { signal: AbortSignal }): Promise<Preview>;
} {
  return {
    queryKey: ["preview", request],
    staleTime: staleTimeOf(request),
    queryFn: ({ signal }) =>
      api.page.preview.query({ ...request, queryId: queryIdOf(request?.task ?? "") }, { signal }),
  };
}

export function usePreview(): PreviewState {
  const request = requestOf(useWorkspace(), useRoute());
  const settled = useDebounced(request, TYPING_MS);
  const { data, error, isFetching, refetch } = useQuery({
    ...optionsFor(settled),
    enabled: settled !== null,
    placeholderData: settled ? keepPreviousData : undefined,
  });
  const isWanted = request !== null;
  return {
    isWanted,
    preview: isWanted ? data : undefined,
    isBehind: isWanted && (settled !== request || isFetching),
    error: isWanted ? error : null,
    retry: refetch,
    text: async () => (await queryClient.fetchQuery(optionsFor(request))).text,
  };
}
