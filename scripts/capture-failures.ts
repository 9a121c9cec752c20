// Runs the real tools, which must be on PATH, on projects that fail. The error parsers are tested on what they print.
// `npm run capture -- ruby php` runs only those projects.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { PROJECTS } from "../tests/builders/broken-projects.js";

const NOT_FOUND = 127;

const wanted = process.argv.slice(2);

for (const [project, { files, commands }] of Object.entries(PROJECTS)) {
  if (wanted.length > 0 && !wanted.includes(project)) continue;
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "capture-")));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  for (const [name, variants] of Object.entries<string[]>(commands)) {
    for (const [at, command] of variants.entries()) {
      const { status, stdout } = spawnSync(`(${command}) 2>&1`, { cwd, shell: true, encoding: "utf8" });
      if (status === 0 || status === NOT_FOUND) throw new Error(`${command} ended with ${status}: ${stdout}`);
      // Only paths are replaced, so that the output reveals nothing about the machine that captured it.
      const output = stdout
        .replaceAll(cwd, "/project")
        .replace(/(\.\.)?(\/[\w.-]+)+(?=\/(node_modules|lib\/python|lib\/rustlib|bin\/python))/g, "/tools")
        .replace(/\/cc\w{6}\.o/g, "/object.o")
        .replaceAll(homedir(), "/home");
      writeFileSync(resolve("tests/builders/captured", `${name}${at > 0 ? ".colour" : ""}.txt`), output);
    }
  }
  rmSync(cwd, { recursive: true });
}
