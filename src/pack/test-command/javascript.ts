import type { Manifest, PackageManager } from "../manifests/manifests.js";
import { type Invocation, operandFrom, type TestFile } from "./invocation.js";

interface Runner {
  /** The package that provides the runner. */
  dependency?: string;
  /** The module that the runner's tests import. */
  module?: string;
  /** Finds the runner in a script. Its arguments follow the match. */
  inScript: RegExp;
  words: string[];
  /** Returns the arguments that select one file. */
  choose?(path: string): string[];
  /** If set, the runner is used only for tests that import its module or match these paths. */
  onlyFor?: RegExp;
}

const SPECIAL = /[()[\]{}+*?^$|\\]/g;
const RUNNERS: readonly Runner[] = [
  {
    dependency: "@playwright/test",
    module: "@playwright/test",
    inScript: /\bplaywright test\b/,
    words: ["playwright", "test"],
    choose: (path) => [path.replace(SPECIAL, "\\$&")],
    onlyFor: /(^|\/)(e2e|playwright)[^/]*\//,
  },
  {
    dependency: "cypress",
    inScript: /\bcypress run\b/,
    words: ["cypress", "run"],
    choose: (path) => ["--spec", path],
    onlyFor: /\.cy\.|(^|\/)cypress\//,
  },
  {
    dependency: "@angular/cli",
    module: "vitest",
    inScript: /\bng test\b/,
    words: ["ng", "test"],
    choose: (path) => ["--watch=false", "--include", path],
  },
  {
    dependency: "vitest",
    module: "vitest",
    inScript: /(?<![\w-])vitest( run)?(?!\S)/,
    words: ["vitest", "run"],
  },
  {
    dependency: "jest",
    module: "@jest/globals",
    inScript: /(?<![\w-])jest(\.js)?(?!\S)/,
    words: ["jest"],
    choose: (path) => (path.search(SPECIAL) < 0 ? [path] : ["--runTestsByPath", path]),
  },
  { dependency: "mocha", inScript: /(?<![\w-])_?mocha(?!\S)/, words: ["mocha"] },
  { module: "bun:test", inScript: /\bbun test\b/, words: ["bun", "test"] },
  {
    inScript: /(?<!-(?:import|loader)[ =])\btsx(?= (\S+ ){0,6}--test(?!\S))/,
    words: ["tsx", "--test"],
    module: "node:test",
  },
  { inScript: /\bnode(?= (\S+ ){0,6}--test(?!\S))/, words: ["node", "--test"], module: "node:test" },
];

const EXECUTE = { npm: ["npx"], pnpm: ["pnpm", "exec"], yarn: ["yarn"], bun: ["bunx"] };
/** Matches the flags that a test may need in order to run. */
const SET_UP =
  /(?<!\S)(--config|-c|--require|-r|--import|--loader)[ =]([\w@./-]+)(?!\S)|(?<!\S)--experimental-[a-z-]+/g;
/** Only values that cannot be secrets are copied. */
const SETTING = /(?<!\S)[A-Z_]+=(1|true|test|UTC)(?!\S)/g;
/** A script that matches this does more than run the tests once. */
const DOES_MORE = /[;&|<>]|watch|cov|--ui|--update|--inspect|--headed|--project|--spec|--dir| -[uw]\b/;
const MAX_SCRIPT_LENGTH = 500;

interface Script {
  name: string;
  body: string;
}

export async function javascript({
  path,
  text,
  above,
  manifests,
}: TestFile): Promise<Invocation | undefined> {
  const source = await text();
  const isImported = ({ module }: Runner): boolean =>
    module !== undefined && [`"${module}"`, `'${module}'`].some((each) => source.includes(each));
  const imported = RUNNERS.filter(isImported);
  const own = imported.length > 0 ? imported : RUNNERS.filter(({ onlyFor }) => onlyFor?.test(path));
  const isDeclared = ({ dependencies }: Manifest, { dependency = "" }: Runner): boolean =>
    dependencies.has(dependency);
  for (const runners of imported.length > 0 ? [own] : [own, RUNNERS.filter(({ onlyFor }) => !onlyFor)])
    for (const manifest of above) {
      const runner =
        runners.find((each) => scriptsOf(manifest, each, path).length > 0) ??
        runners.find((each) => isDeclared(manifest, each));
      if (runner) return invoke(runner, manifest, path, await manifests.packageManagerOf(manifest.folder));
    }
  // A runtime's own runner needs no dependency.
  const builtIn = imported.findLast(({ dependency }) => !dependency);
  return builtIn && invoke(builtIn, above[0], path, "npm");
}

/**
 * Lists the scripts that use the runner. Those with a name in the test's path, such as `test:e2e`,
 * come first, then the plainest.
 */
function scriptsOf({ scripts = new Map() }: Manifest, { inScript }: Runner, path: string): Script[] {
  const words = new Set(path.toLowerCase().split(/[^a-z\d]+/));
  const fit = ({ name }: Script): number =>
    Number(name.split(/[:_-]/).some((word) => !/^(tests?|spec)$/.test(word) && words.has(word))) * 1000 +
    Number(name.startsWith("test")) * 100 -
    name.length;
  return Array.from(scripts, ([name, body]): Script => ({ name, body }))
    .filter(({ body }) => body.length <= MAX_SCRIPT_LENGTH && inScript.test(body))
    .sort((a, b) => fit(b) - fit(a));
}

/**
 * Uses the project's script if a path can be appended, since the script has the set-up.
 * Otherwise calls the runner directly.
 */
function invoke(runner: Runner, manifest: Manifest, path: string, manager: PackageManager): Invocation {
  const { folder } = manifest;
  const operand = operandFrom(folder, path);
  const choice = runner.choose?.(operand) ?? [operand];
  const [script] = scriptsOf(manifest, runner, path);
  const command = script?.body.split(/[;&|]/).find((each) => runner.inScript.test(each)) ?? "";
  const match = runner.inScript.exec(command);
  const rest = match ? command.slice(match.index + match[0].length) : "";
  const hasOperands = /(?<!\S)[^-\s]/.test(rest.replace(SET_UP, ""));
  // Without `run`, Vitest watches.
  const isWatching = match?.[0] === "vitest" && !rest.includes("--run");
  if (script && /^\w/.test(script.name) && !DOES_MORE.test(script.body) && !hasOperands && !isWatching)
    return { folder, words: [manager, "run", script.name, ...(manager === "npm" ? ["--"] : []), ...choice] };
  const flags = Array.from(rest.matchAll(SET_UP), ([all, flag, value]) =>
    flag && value ? [flag, value] : [all],
  );
  const prefix = /^(node|bun)$/.test(runner.words[0] ?? "") ? [] : EXECUTE[manager];
  const environment = command.match(SETTING) ?? [];
  return { folder, environment, words: [...prefix, ...runner.words, ...flags.flat(), ...choice] };
}
