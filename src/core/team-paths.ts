/** No repository's name has a colon, so a folder that ends in one is a repository's top. */
const TEAM_PATH = /^([^:]+):(?:\/(.*))?$/s;

/** Names a file or folder among many repositories, as in `acme/api:/src/app.ts`. */
export function teamPath(repo: string, path: string): string {
  return path === "" ? `${repo}:` : `${repo}:/${path}`;
}

export function splitTeamPath(text: string): { repo: string; path: string } | undefined {
  const [, repo, path = ""] = TEAM_PATH.exec(text) ?? [];
  return repo === undefined ? undefined : { repo, path };
}

/** From the top of its repository. A repository's name says nothing of what a file is for. */
export function ownPath(path: string): string {
  return splitTeamPath(path)?.path ?? path;
}

/** Of a result, which has the two apart. */
export function fullPath({ repo, path }: { repo?: string; path: string }): string {
  return repo ? teamPath(repo, path) : path;
}
