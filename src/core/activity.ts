/** What has lately happened to some files of a corpus. */
export interface Activity {
  /** Milliseconds since each file last changed. Absent where that is unknown, or long ago. */
  ages: ReadonlyMap<string, number>;
  /** Those that are new, or differ from the commit that the working tree is on. Sorted. */
  uncommitted: readonly string[];
  branch?: string;
}
