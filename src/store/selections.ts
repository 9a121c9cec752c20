import type { SavedSelection } from "../core/choices.js";
import type { Connection } from "./sqlite.js";

export function saveSelection(user: Connection, workspace: string, selection: SavedSelection): void {
  const { name, choices, updatedAt } = selection;
  user.run(
    "REPLACE INTO selections VALUES (?, ?, ?, ?)",
    workspace,
    name,
    JSON.stringify(choices),
    updatedAt,
  );
}

export function deleteSelection(user: Connection, workspace: string, name: string): void {
  user.run("DELETE FROM selections WHERE workspace = ? AND name = ?", workspace, name);
}

/** By name. */
export function readSelections(user: Connection, workspace: string): SavedSelection[] {
  const sql =
    "SELECT name, choices, updated_at AS updatedAt FROM selections WHERE workspace = ? ORDER BY name";
  return user
    .all<{ name: string; choices: string; updatedAt: number }>(sql, workspace)
    .map((row) => ({ ...row, choices: JSON.parse(row.choices) }));
}
