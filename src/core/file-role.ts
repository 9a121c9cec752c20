import { getOrCreate } from "./collections.js";
import { ownPath } from "./team-paths.js";

export const FILE_ROLES = ["source", "test", "example", "doc", "vendored", "data"] as const;

export type FileRole = (typeof FILE_ROLES)[number];

const VENDORED = /(^|\/)(_?vendor(ed)?|third[_-]?party|node_modules)\//i;

const ROLES: readonly (readonly [FileRole, RegExp])[] = [
  ["vendored", VENDORED],
  ["test", /(^|\/)(tests?|__(tests?|mocks|snapshots|fixtures)__|e2e|test[_-]?data|fixtures?)\//i],
  // Below the top level, a `testing/` folder is usually a library for its users' tests.
  ["test", /^testing\//],
  ["test", /[._-](tests?|spec|unittest|cy)(-d)?\.\w+$/i],
  ["test", /(^|\/)(test_[^/]*|tests?|conftest)\.\w+$|[A-Za-z\d]Tests?\.\w+$|[a-z.]Tests?\//],
  ["test", /(^|\/)(cypress|(unit|integration|e2e|functional|acceptance|smoke|ui)[_-]tests?|testFixtures)\//],
  // Maven's Failsafe, .NET's `Shop.Tests.Unit` and `Shop.Specs`, and Cucumber's steps.
  [
    "test",
    /[a-z\d]IT(Case)?\.(java|kt|groovy|scala)$|(^|\/)src\/it\/|\w\.(Tests?\.[\w.]{1,40}|Specs)\/|\/step_definitions\//,
  ],
  ["test", /\.e2e\.\w+$|\.(feature|bats|t\.sol)$|(^|\/)(t\/[^/]+\.t|tst_\w+\.(cpp|qml))$/],
  ["doc", /\.(mdx?|markdown|rst|adoc)$|(^|\/)(docs?|documentation)\//i],
  ["doc", /(^|\/)(README|CHANGELOG|CHANGES|CONTRIBUTING|LICEN[CS]E)(\.txt)?$/],
  // This rule follows the documentation rules, because a `specs/` folder can hold either tests or prose.
  ["test", /(^|\/)specs?\//i],
  // `com/example/` is a Java package, not a folder of examples.
  ["example", /(^|\/)(?<!(com|org|net)\/)(_?examples?|samples?|demos?|bench(es|marks?)?)\//i],
  ["example", /[a-z]Benchmark\.\w+$/],
  ["data", /(?<!CMakeLists)\.(txt|jsonl?|csv|tsv|svg|snap|log|po|pot|golden|patch|diff)$/i],
];

/** Roles are cached because ranking asks about each path many times. */
const rolesByPath = new Map<string, FileRole>();
const MAX_REMEMBERED = 50_000;

/** Classifies a file's purpose from its path. */
export function roleOf(path: string): FileRole {
  if (rolesByPath.size >= MAX_REMEMBERED) rolesByPath.clear();
  return getOrCreate(rolesByPath, path, () => classify(path));
}

function classify(path: string): FileRole {
  const own = ownPath(path);
  return ROLES.find(([, pattern]) => pattern.test(own))?.[0] ?? "source";
}

/** The numbers that stand for these roles in a column of roles. */
export const SOURCE = FILE_ROLES.indexOf("source");
export const TEST = FILE_ROLES.indexOf("test");

export function isVendored(path: string): boolean {
  return VENDORED.test(ownPath(path));
}
