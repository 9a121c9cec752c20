import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("decorated definitions start at their decorators", async () => {
  const { map, symbols } = await outline(
    "a.py",
    `
    @dataclass
    class Bill(Base):
        total: int = 0

        @property
        def due(self) -> int:  # In days.
            def local(): pass

    @cache
    async def rate(
        day,  # ISO
    ): ...`,
  );
  expect(map).toEqual([
    "class Bill: @dataclass class Bill(Base)",
    "  property Bill.total: total: int = 0",
    "  method Bill.due: @property def due(self) -> int",
    "function rate: @cache async def rate(day)",
  ]);
  expect(symbols.map(({ line, endLine }) => `${line}-${endLine}`)).toEqual(["1-7", "3-3", "5-7", "9-12"]);
});

test("a docstring is the doc, and otherwise the comment above", async () => {
  const { symbol } = await outline(
    "a.py",
    `
    # Above.
    def a(x):
        r"""First.

        Second.
        """
        return [y for y in x if y] if x else None
    #: The limit.
    LIMIT = 3`,
  );
  expect(symbol("a")).toMatchObject({ doc: "First.\n\nSecond.", docLine: 1, complexity: 4 });
  expect(symbol("LIMIT")).toMatchObject({ doc: "The limit.", docLine: 8 });
});

test("lists conditional definitions, but not a script's own variables", async () => {
  const { names } = await outline(
    "a.py",
    `
    a, b = 1, 2
    type Pair[T] = tuple[T, T]
    try:
        def fast(): pass
    except ImportError:
        fast = lambda: 1
    for i in range(3):
        step = i
    if __name__ == "__main__":
        args = parse()`,
  );
  expect(names).toEqual(["a", "b", "Pair", "fast", "fast"]);
});

test.each([
  ["", ["a", "C", "C.__init__"]],
  ["__all__ = [name for name in dir() if name[0] != '_']", ["a", "C", "C.__init__"]],
  ["__all__ = []", []],
  ["__all__ = ['_b']\n__all__ += ['a']", ["a", "_b"]],
  ["__all__ = 'a _b'.split()\n__all__.append('C')", ["a", "_b", "C", "C.__init__"]],
])("exports follow underscores, unless there is a list: %s", async (list, names) => {
  const source = `${list}\ndef a(): pass\ndef _b(): pass\nclass C:\n def __init__(s): pass\n def _d(s): pass`;
  const { exported, exports } = await outline("a.py", source);
  expect(exported).toEqual(names);
  expect(exports.map(({ name }) => name).sort()).toEqual(names.filter((name) => !name.includes(".")).sort());
});

test("reads imports, relative and late ones included", async () => {
  const { imported } = await outline(
    "a.py",
    `
    from __future__ import annotations
    import os.path, numpy as np
    from .. import cart
    from .json import (Codec as C, dump)
    def late():
        from shop import *`,
  );
  expect(imported).toEqual([
    "__future__, annotations",
    "os.path, * as os.path",
    "numpy, * as np",
    ".., cart",
    ".json, Codec as C, dump",
    "shop, *",
  ]);
});

test("a chain of assignments declares its names", async () => {
  const { map } = await outline("a.py", "class A:\n    get = pop = fail\n");
  expect(map.slice(1)).toEqual(["  property A.get: get = pop = fail", "  property A.pop: get = pop = fail"]);
  // Wrong on purpose: a query cannot follow a chain of any length.
  expect((await outline("a.py", "a = b = c = d = 0\n")).names).toEqual(["a", "b", "c"]);
});
