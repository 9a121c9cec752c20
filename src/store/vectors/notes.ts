import type { Connection } from "../sqlite.js";

export interface VectorProblem {
  message: string;
  hint: string;
  /** When it last happened. */
  time: number;
  /** Set when a search met it, so that the next one to reach the model can forget it. */
  isOfSearch?: boolean;
}

/** What a workspace remembers of one model, apart from its vectors. */
export interface VectorNotes {
  /** Set once `index` has been run with it. Nothing of the workspace goes to a remote model before. */
  isApproved?: boolean;
  /** Why the last run left vectors missing. */
  problem?: VectorProblem;
}

export function readNotes(index: Connection, model: string): VectorNotes {
  const row = index.get<{ notes: string }>("SELECT notes FROM vector_notes WHERE model = ?", model);
  return row ? (JSON.parse(row.notes) as VectorNotes) : {};
}

/** Fields that `notes` lacks are kept, and one that is undefined is removed. */
export function saveNotes(index: Connection, model: string, notes: VectorNotes): void {
  const merged = JSON.stringify({ ...readNotes(index, model), ...notes });
  index.run("REPLACE INTO vector_notes VALUES (?, ?)", model, merged);
}
