import fc from "fast-check";
import { expect, test } from "vitest";
import { sha256 } from "../../src/core/sha256.js";
import { buildTree, diffTrees, updateTree } from "../../src/workspace/merkle.js";

const treeOf = (files) =>
  buildTree(Object.entries(files).map(([path, text]) => ({ path, hash: sha256(text) })));

// A name can be a file in one set and a folder in another, but not both in one.
const fileSets = fc
  .dictionary(
    fc.array(fc.constantFrom("a", "b", "c"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/")),
    fc.constantFrom("", "x", "y"),
  )
  .map((files) =>
    Object.fromEntries(
      Object.entries(files).filter(
        ([path]) => !Object.keys(files).some((other) => other.startsWith(`${path}/`)),
      ),
    ),
  );

test("an updated tree equals a new one, and the diff is the difference", () => {
  const property = fc.property(fileSets, fileSets, (before, after) => {
    const paths = Object.keys({ ...before, ...after }).sort();
    const added = paths.filter((path) => !(path in before));
    const deleted = paths.filter((path) => !(path in after));
    const modified = paths.filter((path) => path in before && path in after && before[path] !== after[path]);
    const unchanged = paths.length - added.length - deleted.length - modified.length;
    expect(diffTrees(treeOf(before), treeOf(after))).toEqual({ added, deleted, modified, unchanged });

    const changes = [...deleted, ...added, ...modified].map((path) => ({
      path,
      hash: path in after ? sha256(after[path]) : undefined,
    }));
    expect(updateTree(treeOf(before), changes).hash).toBe(treeOf(after).hash);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test("a rename changes the root", () => {
  expect(treeOf({ "src/a": "x" }).hash).not.toBe(treeOf({ "src/b": "x" }).hash);
});

test("an update replaces only the file's ancestors", () => {
  const before = treeOf({ "a/b/one": "1", "a/c/two": "2", "d/three": "3" });
  const after = updateTree(before, [{ path: "a/b/one", hash: sha256("new") }]);
  const at = (tree, path) => path.split("/").reduce((node, name) => node.children.get(name), tree);
  for (const path of ["a/c", "d"]) expect(at(after, path)).toBe(at(before, path));
  for (const path of ["a", "a/b"]) expect(at(after, path).hash).not.toBe(at(before, path).hash);
});

test("the diff does not enter equal subtrees", () => {
  const withTrap = (hash) => {
    const children = new Proxy(new Map(), { get: () => expect.unreachable("entered") });
    return {
      hash,
      fileCount: 6,
      children: new Map([
        ["same", { hash: "s", fileCount: 5, children }],
        ["file", { hash, fileCount: 1 }],
      ]),
    };
  };
  expect(diffTrees(withTrap("1"), withTrap("2"))).toEqual({
    added: [],
    deleted: [],
    modified: ["file"],
    unchanged: 5,
  });
});
