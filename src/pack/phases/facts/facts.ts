export interface LinkedModule {
  /** A folder of the same package, or the folder of another package. The root is `.`. */
  folder: string;
  /** The name of that other package. */
  package?: string;
  /** The number of the module's files that are linked. */
  files: number;
}

/** The modules that one folder's best files are linked to, most linked first. Tests are not counted. */
export interface ModuleLinks {
  folder: string;
  files: string[];
  dependsOn: LinkedModule[];
  usedBy: LinkedModule[];
}

export interface FileStep {
  path: string;
  /**
   * The probability that the change edits the file, judged from the task. It is absent if the file is
   * listed only for `registers`.
   */
  probability?: number;
  /** The model feature that is registered in this file, as the new feature will have to be. */
  registers?: string;
  /** The other files to touch that this file uses. */
  dependsOn: string[];
  /** The files in a dependency cycle with this file, none of which can go first. */
  cycle?: string[];
}

export interface AffectedTest {
  path: string;
  /** The nearest file to touch, or the nearest seed. */
  subject: string;
  /**
   * `indirect` means through one other file. `words` means that the test matches the query,
   * however it reaches the code.
   */
  link: "name" | "direct" | "indirect" | "words";
}

/** The size of a commit that resembles the task. Only the files that the request may see are counted. */
export interface PastChange {
  id: string;
  subject: string;
  files: number;
  /** The lines added and removed. They are absent if git cannot count them, as in a partial clone. */
  added?: number;
  removed?: number;
}

export interface Facts {
  modules?: ModuleLinks[];
  /** The files to touch, dependencies first. The list is empty if no file is likely enough. */
  files?: FileStep[];
  /** The affected tests, nearest first. */
  tests?: AffectedTest[];
  /** How many more tests are affected than `tests` lists. */
  moreTests?: number;
  pastChanges?: PastChange[];
}
