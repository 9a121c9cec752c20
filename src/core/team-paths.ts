/** Repository names cannot contain a colon, so the first colon ends the repository's name. */
const TEAM_PATH = /^([^:]+):(?:\/(.*))?$/s;

/** Names a file or folder among many repositories, as in `acme/api:/src/app.ts`. */
export function teamPath(repo: string, path: string): string {
  return path === "" ? `${repo}:` : `${repo}:/${path}`;
}

export function splitTeamPath(text: string): { repo: string; path: string } | undefined {
  const [, repo, path = ""] = TEAM_PATH.exec(text) ?? [];
  return repo === undefined ? undefined : { repo, path };
}

/** Strips the repository's name from a team path, because that name says nothing about a file's purpose. */
export function ownPath(path: string): string {
  return splitTeamPath(path)?.path ?? path;
}

/** Joins the `repo` and `path` fields of a result into one path. */
export function fullPath({ repo, path }: { repo?: string; path: string }): string {
  return repo ? teamPath(repo, path) : path;
}
