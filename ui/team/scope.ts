import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { api, type Replies, useWorkspace } from "../api/client.js";
import { useRoute } from "../state/route.js";
import { isOfTeam } from "./request.js";

/**
 * The server sends no event for a push, so an answer from the team index is refetched when the user returns to the
 * page.
 */
const TEAM_STALE_MS = 10_000;

export function staleTimeOf(request: { team?: boolean } | null): number {
  return request?.team ? TEAM_STALE_MS : Number.POSITIVE_INFINITY;
}

export function useHasTeam(): boolean {
  return useQuery({ queryKey: ["hasTeam"], queryFn: () => api.page.hasTeam.query() }).data ?? false;
}

export function useIsOfTeam(): boolean {
  return isOfTeam(useWorkspace(), useRoute());
}

export function useTeam(): UseQueryResult<Replies["getTeam"]> {
  const workspace = useWorkspace() || undefined;
  return useQuery({
    queryKey: ["team", workspace],
    queryFn: ({ signal }) => api.context.getTeam.query({ workspace }, { signal }),
    staleTime: TEAM_STALE_MS,
  });
}
