/** The models that a request names. */
export interface LikeRequest {
  /** Names, commits, and paths from the root. */
  targets: readonly string[];
  /** Resolves a revision to a full commit hash. This method is absent if git is not available. */
  commitNamed?(revision: string): Promise<string | undefined>;
}
