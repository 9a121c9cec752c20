export type FileRole = "source" | "test" | "example" | "doc" | "vendored" | "data";

const ROLES: readonly (readonly [FileRole, RegExp])[] = [
  ["vendored", /(^|\/)(_?vendor(ed)?|third[_-]?party|node_modules)\//i],
  ["test", /(^|\/)(tests?|__\w+__|specs?|e2e|testdata|fixtures?)\/|[._-](test|spec)(-d)?\.\w+$/i],
  ["test", /(^|\/)(test_[^/]*|tests|conftest)\.\w+$|[a-z\d]Tests?\.\w+$/],
  ["doc", /\.(mdx?|markdown|rst|adoc)$|(^|\/)(docs?|documentation)\//i],
  // `com/example/` is a Java package, not a folder of examples.
  ["example", /(^|\/)(?<!(com|org|net)\/)(_?examples?|samples?|demos?|bench(es|marks?)?)\//i],
  ["data", /\.(txt|jsonl?|csv|tsv|svg|snap|log|po|pot|golden|patch|diff)$/i],
];

/** What a file is for, judged by its path. */
export function roleOf(path: string): FileRole {
  return ROLES.find(([, pattern]) => pattern.test(path))?.[0] ?? "source";
}
