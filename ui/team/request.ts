import { listOf, type Route } from "../state/address.js";

/** Whether requests go to the team index. On a server without a workspace they always do. */
export function isOfTeam(workspace: string, { team }: Route): boolean {
  return workspace === "" || team !== "";
}

/** The options that say where a search or a pack looks. */
export function scopeOf(
  workspace: string,
  route: Route,
): { workspace?: string; team?: true; repos?: string[] } {
  return {
    workspace: workspace || undefined,
    ...(isOfTeam(workspace, route) && { team: true, repos: listOf(route.repos) }),
  };
}
