interface ResourceAction {
  method: string;
  path: string;
  /**
   * Each framework's name for the action, if it has the action. Phoenix uses `delete` in place of `destroy`.
   */
  rails: string;
  laravel: string;
  drf?: string;
}

/** The routes that one line declares for a resource. */
export const RESOURCE_ACTIONS: readonly ResourceAction[] = [
  { method: "GET", path: "", rails: "index", laravel: "index", drf: "list" },
  { method: "POST", path: "", rails: "create", laravel: "store", drf: "create" },
  { method: "GET", path: "new", rails: "new", laravel: "create" },
  { method: "GET", path: "{id}/edit", rails: "edit", laravel: "edit" },
  { method: "GET", path: "{id}", rails: "show", laravel: "show", drf: "retrieve" },
  { method: "PUT", path: "{id}", rails: "update", laravel: "update", drf: "update" },
  { method: "PATCH", path: "{id}", rails: "update", laravel: "update", drf: "partial_update" },
  { method: "DELETE", path: "{id}", rails: "destroy", laravel: "destroy", drf: "destroy" },
];

/** Returns a test of whether an action remains, given the source text of the lists `only` and `except`. */
export function actionFilter(
  only: string | undefined,
  except: string | undefined,
): (action: string) => boolean {
  const has = (list: string, action: string): boolean => list.split(/\W+/).includes(action);
  return (action) => (only === undefined || has(only, action)) && !has(except ?? "", action);
}
