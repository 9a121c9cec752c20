import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Query } from "web-tree-sitter";
import { loadGrammar } from "../../src/outline/load.js";
import { matchesOf } from "../../src/outline/query-matches.js";
import { descriptorNamed } from "../../src/outline/registry.js";

const SOURCES = {
  go: 'package é\n\n// 𝒳\nfunc (s *S) Run(w W) { mux.Handle("/a", s); x := T{K: 1}; _ = x }\nvar _ = 1\ntype T struct{ io.Reader }\n',
  python:
    'import os\n\n@app.route("/é")\nasync def f(a: int = 1):\n    """𝒳"""\n    self.x = [b for b in a]\n\nclass C(D): pass\n',
};

const describeMatches = (matches) =>
  matches.map(({ patternIndex, setProperties, captures }) => ({
    patternIndex,
    setProperties,
    captures: captures.map(({ name, node }) => {
      const { type, text, startIndex, endIndex, startPosition, endPosition } = node;
      return [
        name,
        type,
        text,
        startIndex,
        endIndex,
        startPosition,
        endPosition,
        node.parent?.id,
        node.childCount,
        node.descendantCount,
        node.isNamed,
        [
          node.children,
          node.namedChildren,
          node.childrenForFieldName("name"),
          [node.childForFieldName("body")],
        ].map((nodes) =>
          nodes.map((each) => each && [each.id, each.type, each.startPosition, each.endIndex]),
        ),
      ];
    }),
  }));

test.each(Object.entries(SOURCES))(
  "the stored %s query, read directly, matches as web-tree-sitter does from its source",
  async (name, source) => {
    const { runtime, parser, query } = await loadGrammar(name);
    const text = descriptorNamed(name)
      .queries.map((file) => readFileSync(new URL(`../../src/outline/languages/${file}`, import.meta.url)))
      .join("\n");
    const [fresh, root] = [new Query(parser.language, text), parser.parse(source).rootNode];
    expect(query.captureQuantifiers).toEqual(fresh.captureQuantifiers);
    for (const limits of [{}, { maxStartDepth: 2 }, { endContainingPosition: { row: 4, column: 0 } }]) {
      const options = { progressCallback: () => false, maxStartDepth: 400, ...limits };
      const expected = describeMatches(fresh.matches(root, options));
      expect(expected.length).toBeGreaterThan(3);
      expect(describeMatches(matchesOf(runtime, query, root, options))).toEqual(expected);
    }
  },
);
