import { tryGit } from "./run-git.js";

interface Remote {
  name: string;
  url: string;
}

/** Lists the remotes in the order of the repository's configuration. The list is empty outside git. */
export async function readRemotes(folder: string): Promise<Remote[]> {
  const { stdout } = await tryGit(folder, ["config", "--get-regexp", String.raw`^remote\..*\.url$`]);
  return Array.from(stdout.matchAll(/^remote\.(.*)\.url (.*)$/gm), ([, name = "", url = ""]) => ({
    name,
    url,
  }));
}
