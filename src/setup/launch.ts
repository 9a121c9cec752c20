import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { packageFile } from "../core/package-files.js";

/** How a client starts the server. The last argument is `mcp`. */
export type Launch = { command: string; args: string[] };

const isWindows = (): boolean => process.platform === "win32";

/**
 * Finds a program on the PATH. It skips the folders that npm, npx and pnpm add for one run, which a client's PATH will
 * lack.
 */
export function findOnPath(program: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !/node_modules[\\/]\.bin[\\/]?$/.test(folder))
    .map((folder) => join(folder, program))
    .flatMap((file) => (isWindows() ? [`${file}.cmd`, `${file}.exe`] : file))
    .find((file) => existsSync(file));
}

/**
 * Returns the command that runs repobrief. It avoids absolute paths where possible, because a project's files are
 * shared.
 */
export function commandWords(root: string | undefined): [string, ...string[]] {
  // With `--no-install`, npx never fetches a package of this name.
  if (root && existsSync(join(root, "node_modules/.bin/repobrief")))
    return ["npx", "--no-install", "repobrief"];
  return findOnPath("repobrief") ? ["repobrief"] : [process.execPath, packageFile("dist/cli/main.js")];
}

export function launchOf([command, ...args]: readonly [string, ...string[]]): Launch {
  // npm's commands are batch files on Windows, which only a shell can start.
  return isWindows() && !isAbsolute(command)
    ? { command: "cmd", args: ["/c", command, ...args, "mcp"] }
    : { command, args: [...args, "mcp"] };
}
