import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { resolveFolder } from "../src/config/real-path.js";
import { required } from "../src/core/collections.js";
import type { FileMap, FileNode } from "../src/index.js";
import type { Build } from "./build.js";

/** What the benchmark asks of one repository. */
interface Profile {
  /** The file that is edited and packed. It also identifies the repository. */
  file: string;
  /** For `refs`. */
  symbol: string;
  /** For `grep`. */
  literal: string;
}

/** By the name of their list in `questions/`. */
const PROFILES: Readonly<Record<string, Profile>> = {
  flask: { file: "src/flask/app.py", symbol: "Flask.make_response", literal: "teardown_appcontext" },
  trpc: {
    file: "packages/server/src/unstable-core-do-not-import/router.ts",
    symbol: "getTRPCErrorFromUnknown",
    literal: "maxURLLength",
  },
  django: { file: "django/db/models/query.py", symbol: "get_object_or_404", literal: "ATOMIC_REQUESTS" },
  go: { file: "src/net/http/server.go", symbol: "ParseDuration", literal: "errServerClosedIdle" },
  large: { file: "go/src/net/http/server.go", symbol: "ParseDuration", literal: "errServerClosedIdle" },
};

/** A repository under measurement. */
export interface Subject extends Profile {
  name: string;
  root: string;
  /** Its folder under `--work`. */
  work: string;
  files: readonly FileNode[];
  /** This build comes last, after the baseline if there is one. */
  builds: readonly Build[];
  questions: readonly string[];
}

export function copyOnce(folder: string, copy: string): string {
  const filter = (path: string): boolean => path === folder || basename(path) !== "node_modules";
  if (!existsSync(copy)) cpSync(folder, copy, { recursive: true, verbatimSymlinks: true, filter });
  return resolveFolder(copy);
}

/** An unknown repository gets the Go tree's questions, which are general, and its source file of median size. */
export function subjectAt(place: Pick<Subject, "name" | "root" | "work" | "builds">): Subject {
  const { root, builds } = place;
  const map: FileMap = JSON.parse(
    required(builds.at(-1), "a build").run(["tree", "--json", "-C", root]).stdout,
  );
  const files = filesIn(map.structure);
  const known = Object.entries(PROFILES).find(([, { file }]) => existsSync(join(root, file)));
  const [list, profile] = known ?? ["go", guessProfile(files)];
  const questions = readFileSync(new URL(`questions/${list}.txt`, import.meta.url), "utf8");
  return { ...place, ...profile, files, questions: questions.trim().split("\n") };
}

function filesIn(nodes: readonly FileNode[]): FileNode[] {
  return nodes.flatMap((node) => (node.children ? filesIn(node.children) : node));
}

function guessProfile(files: readonly FileNode[]): Profile {
  const sources = files.filter(({ path }) => /\.(tsx?|js|py|rs|go|java)$/.test(path));
  const middle = sources.toSorted((a, b) => a.size - b.size)[Math.floor(sources.length / 2)];
  if (!middle) throw new Error("The repository has no source file to edit.");
  return { file: middle.path, symbol: middle.path, literal: "return" };
}

const COMMAND_SHARES = { search: [0, 9], "search alone": [9, 14], "pack alone": [14, 19] } as const;
const WARM_SHARES = ["http search", "http pack", "library search", "library pack"] as const;
const FIRST_WARM = 20;

/** No two measures share a question, since a repeated question finds its files in the caches. */
export function questionsFor(
  { questions }: Subject,
  measure: keyof typeof COMMAND_SHARES | (typeof WARM_SHARES)[number],
): string[] {
  if (measure === "search" || measure === "search alone" || measure === "pack alone")
    return questions.slice(...COMMAND_SHARES[measure]);
  return questions.slice(FIRST_WARM).filter((_, at) => WARM_SHARES[at % WARM_SHARES.length] === measure);
}
