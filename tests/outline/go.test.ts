import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("lists each name of a group with its keyword and its own comment", async () => {
  const { map, symbol, exported } = await outline(
    "a.go",
    `
    package a
    const (
      // Low is first.
      Low, mid = iota, 1
      High
    )
    var (
      count   int
    )
    // Hook runs late.
    var Hook = func(n int) { var local int }
    type (
      ID = string
      Handler func(ID) error
    )
    `,
  );
  expect(map).toEqual([
    "variable Low: const Low, mid = iota, 1",
    "variable mid: const Low, mid = iota, 1",
    "variable High: const High",
    "variable count: var count int",
    "function Hook: var Hook = func(n int)",
    "type ID: type ID = string",
    "type Handler: type Handler func(ID) error",
  ]);
  expect(symbol("Low")).toMatchObject({ line: 4, docLine: 3, doc: "Low is first." });
  expect(symbol("Hook")).toMatchObject({ line: 11, column: 1, doc: "Hook runs late." });
  expect(exported).toEqual(["Low", "High", "Hook", "ID", "Handler"]);
});

test("lists fields and interface methods", async () => {
  const { map } = await outline(
    "a.go",
    `
    package a
    type Pool[T any] struct {
      *sync.Mutex
      min, // Lower.
      max int
      stats struct{ hits int }
      done chan struct{}
    }
    type Store interface {
      io.Closer
      Get(key interface{ Hash() int }) error
    }
    `,
  );
  expect(map).toEqual([
    "class Pool: type Pool[T any] struct",
    "  property Pool.Mutex: *sync.Mutex",
    "  property Pool.min: min, max int",
    "  property Pool.max: min, max int",
    "  property Pool.stats: stats struct{…}",
    "  property Pool.done: done chan struct{}",
    "interface Store: type Store interface",
    "  property Store.Closer: io.Closer",
    "  method Store.Get: Get(key interface{ Hash() int }) error",
  ]);
});

test("a method belongs to its receiver without lying inside it", async () => {
  const { symbols, exports } = await outline(
    "a.go",
    `
    package a
    // Take waits.
    //go:noinline
    func (p *Pool[T]) Take() interface{} { if p.a || p.b { for {} } }
    `,
  );
  expect(symbols).toMatchObject([
    { kind: "method", parent: "Pool", signature: "func (p *Pool[T]) Take() interface{}", doc: "Take waits." },
  ]);
  expect(symbols[0]).toMatchObject({ exported: true, complexity: 4 });
  expect(symbols[0].container).toBeUndefined();
  expect(exports).toEqual([]);
});

test("reads imports", async () => {
  const { imported } = await outline(
    "a.go",
    'package a\nimport ("net/http"; x "a"; . "b"; _ "c"; "d/e/v2")\n',
  );
  expect(imported).toEqual(["net/http, * as http", "a, * as x", "b, *", "c", "d/e/v2, * as e"]);
});

test("the blank identifier declares nothing", async () => {
  const { names } = await outline(
    "a.go",
    `
    package a
    var _ Store = (*Pool)(nil)
    const (
      _ = iota
      _low
      _
    )
    type Pool struct { _ [0]func() }
    func _() {}
    `,
  );
  expect(names).toEqual(["_low", "Pool"]);
  // Wrong on purpose: a query hides a whole declaration or none of it.
  expect((await outline("a.go", "package a\nvar a, _ = f()\n")).names).toEqual(["a", "_"]);
});

test("reads a generic alias", async () => {
  const { map, problem } = await outline("a.go", "package a\ntype Set[T comparable] = map[T]bool\n");
  expect(map).toEqual(["type Set: type Set[T comparable] = map[T]bool"]);
  expect(problem).toBeUndefined();
});
