import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { type Choice, formatChoice } from "../../src/core/choices.js";
import { api, type Replies, useWorkspace } from "../api/client.js";
import { useIsOfTeam } from "../team/scope.js";
import { currentRoute, edit, useRoute } from "./route.js";

export type Followed = Replies["followChoices"]["choices"][number];

/** Asks the server where each choice's code is now, in the order of the choices. This is skipped for the team index. */
export function useFollowed(choices: readonly Choice[]): { followed?: Followed[]; isCurrent: boolean } {
  const [workspace, isOfTeam] = [useWorkspace(), useIsOfTeam()];
  const { data, isFetching, isSuccess } = useQuery({
    queryKey: ["choices", workspace, choices, isOfTeam],
    queryFn: ({ signal }) => api.page.followChoices.query({ workspace, choices }, { signal }),
    enabled: choices.length > 0 && !isOfTeam,
    // Nothing is cached, because an answer for an earlier list may predate an edit.
    gcTime: 0,
  });
  return { followed: data?.choices, isCurrent: isSuccess && !isFetching };
}

export function choiceOf({ path, mode, anchor }: Choice): Choice {
  return { path, mode, ...(anchor && { anchor }) };
}

/**
 * Updates the choices to the lines that their code has now. A choice whose code is gone or rewritten stays unchanged.
 */
export function moved(choices: readonly Choice[], followed: readonly Followed[] = []): Choice[] {
  const all = choices.map((choice, at) =>
    followed[at]?.state === "found" ? choiceOf(followed[at]) : choice,
  );
  // If two choices moved to the same range, only the later would apply. They stay put, and their anchors still find
  // both.
  const isDistinct = new Set(all.map(({ path }) => path)).size === all.length;
  return all.map((each, at) =>
    isDistinct || each.path === choices[at]?.path ? each : (choices[at] as Choice),
  );
}

/** Anchors new line ranges, and renumbers them as their files are edited. These updates are not undo steps. */
export function useChoicesFollowCode(): void {
  const { choices } = useRoute();
  const { followed, isCurrent } = useFollowed(choices);
  useEffect(() => {
    const now = moved(choices, followed);
    const isSame = now.map(formatChoice).join("\0") === choices.map(formatChoice).join("\0");
    if (isCurrent && !isSame && choices === currentRoute().choices) edit({ choices: now });
  }, [choices, followed, isCurrent]);
}
