import type { CommitListing } from "./commit-listing.js";

export type Snapshot = CommitListing;

export interface SnapshotCache {
  get(key: string): Snapshot | undefined;
  recent(): Snapshot[];
  put(key: string, snapshot: Snapshot): Promise<void>;
}
