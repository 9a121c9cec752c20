import { ANCHOR } from "../core/anchors.js";
import { type Choice, MODES, type SavedSelection } from "../core/choices.js";
import { parseStored } from "./row-checks.js";
import type { Connection } from "./sqlite.js";

export interface SelectionRow {
  workspace: string;
  name: string;
  choices: string;
  updated_at: number;
}

/** Both lists are sorted by name. */
export interface StoredSelections {
  selections: SavedSelection[];
  /** The names of the selections that can no longer be read. */
  damaged: string[];
}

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

export function readSelections(user: Connection, workspace: string): StoredSelections {
  const stored: StoredSelections = { selections: [], damaged: [] };
  const sql = "SELECT * FROM selections WHERE workspace = ? ORDER BY name";
  for (const { name, choices: text, updated_at: updatedAt } of user.all<SelectionRow>(sql, workspace)) {
    const choices = parseStored<Choice[]>(text, (list) => Array.isArray(list) && list.every(isChoice));
    if (choices) stored.selections.push({ name, choices, updatedAt });
    else stored.damaged.push(name);
  }
  return stored;
}

function isChoice(choice: Partial<Choice> | undefined): boolean {
  if (typeof choice?.path !== "string" || !MODES.some((mode) => mode === choice.mode)) return false;
  return choice.anchor === undefined || (typeof choice.anchor === "string" && ANCHOR.test(choice.anchor));
}

/** Copies a row from another database. If a different selection has the same name, a number is appended. */
export function mergeSelection(user: Connection, row: SelectionRow): void {
  const { workspace, choices, updated_at: updatedAt } = row;
  for (let count = 1; ; count++) {
    const name = count === 1 ? row.name : `${row.name}-${count}`;
    user.run("INSERT OR IGNORE INTO selections VALUES (?, ?, ?, ?)", workspace, name, choices, updatedAt);
    const sql = "SELECT 1 FROM selections WHERE workspace = ? AND name = ? AND choices != ?";
    if (!user.get(sql, workspace, name, choices)) return;
  }
}
