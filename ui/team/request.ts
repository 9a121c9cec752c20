import { listOf, type Route } from "../state/address.js";

/** A server without a workspace has nothing else to offer. */
export function isOfTeam(workspace: string, { team }: Route): boolean {
  return workspace === "" || team !== "";
}

/** Where a search or a pack is asked. */
export function scopeOf(
  workspace: string,
  route: Route,
): { workspace?: string; team?: true; repos?: string[] } {
  return {
    workspace: workspace || undefined,
    ...(isOfTeam(workspace, route) && { team: true, repos: listOf(route.repos) }),
  };
}
