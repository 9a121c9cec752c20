import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("methods belong to the type, and the block shows the trait", async () => {
  const { map, exported } = await outline(
    "a.rs",
    `
    impl<'a> fmt::Debug for &'a ui::View<'a> {
        fn fmt(&self) -> Result { fn local() {} }
    }
    impl<T> Stack<T> where T: Copy {
        const MAX: usize = 8;
        pub fn push(&mut self) {}
    }`,
  );
  expect(map).toEqual([
    "block View: impl<'a> fmt::Debug for &'a ui::View<'a>",
    "  method View.fmt: fn fmt(&self) -> Result",
    "block Stack: impl<T> Stack<T> where T: Copy",
    "  property Stack.MAX: const MAX: usize = 8",
    "  method Stack.push: pub fn push(&mut self)",
  ]);
  expect(exported).toEqual(["View", "View.fmt", "Stack", "Stack.push"]);
});

test("lists types with their attributes, docs and members", async () => {
  const { map, symbol, exported } = await outline(
    "a.rs",
    `
    //! About the module.
    /// An id.
    #[derive(Clone)]
    /// Never zero.
    pub(crate) struct Id(u32);
    pub enum Event { Key { code: u8 }, Quit }
    trait Sink { type Item; fn put(&self); }
    mod tests { fn check() {} }`,
  );
  expect(map).toEqual([
    "class Id: #[derive(Clone)] pub(crate) struct Id(u32)",
    "enum Event: pub enum Event",
    "  property Event.Key: Key { code: u8 }",
    "  property Event.Quit: Quit",
    "interface Sink: trait Sink",
    "  type Sink.Item: type Item",
    "  method Sink.put: fn put(&self)",
    "module tests: mod tests",
    "  function tests.check: fn check()",
  ]);
  expect(symbol("Id")).toMatchObject({ line: 3, docLine: 2, doc: "An id.\nNever zero." });
  expect(exported).toEqual(["Id", "Event", "Event.Key", "Event.Quit"]);
});

test("lists macros and the items inside macro calls", async () => {
  const { map, symbol, exported, problem } = await outline(
    "a.rs",
    `
    #[macro_export]
    macro_rules! retry { () => { fn hidden() {} } }
    cfg_if! {
        if #[cfg(unix)] {
            /// Opens it.
            pub fn open() { if a { b } }
        } else {
            nested! { fn shut() {} }
        }
    }
    table! { users -> id }
    numbers!(u8, u16);`,
  );
  expect(map).toEqual([
    "macro retry: #[macro_export] macro_rules! retry",
    "block cfg_if: cfg_if! {…}",
    "  function open: pub fn open()",
    "  block nested: nested! {…}",
    "    function shut: fn shut()",
    "block table: table! {…}",
    "block numbers: numbers!(u8, u16)",
  ]);
  expect(symbol("open")).toMatchObject({ line: 6, column: 9, doc: "Opens it.", complexity: 2 });
  expect(exported).toEqual(["retry", "cfg_if", "open"]);
  expect(problem).toBeUndefined();
});

test("flattens use trees, and passes on the public ones", async () => {
  const { imported, exports } = await outline(
    "a.rs",
    `
    use std::{fs, io::{self, Read as R}, /* all */ fmt::*};
    pub use crate::walk::Walk as Walker;
    extern crate libc as c;
    mod walk;`,
  );
  expect(imported).toEqual([
    "std, fs, io",
    "std::io, Read as R",
    "std::fmt, *",
    "crate::walk, Walk as Walker",
    "libc, * as c",
    "self::walk, * as walk",
  ]);
  expect(exports).toEqual([{ name: "Walker", local: "Walk", source: "crate::walk", line: 2 }]);
});

test("a reference to a slice is the slice, and `const _` declares nothing", async () => {
  const { names } = await outline("a.rs", "impl Read for &'a mut [u8] { fn read() {} }\nconst _: () = ();");
  expect(names).toEqual(["[u8]", "[u8].read"]);
});

test("reads valid code that the grammar rejects", async () => {
  const source = 'impl<> Waiter { fn wake() {} }\nunsafe extern "C" { pub safe fn abs(n: i32) -> i32; }';
  const { symbol, problem } = await outline("a.rs", source);
  expect(symbol("Waiter.wake").kind).toBe("method");
  expect(symbol("abs").signature).toBe("pub safe fn abs(n: i32) -> i32");
  expect(problem).toBeUndefined();
});
