import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("lists every kind of declaration, without bodies or locals", async () => {
  const { map, problem } = await outline(
    "Cart.swift",
    `
    @MainActor final class Cart<T> where T: Item {
      var a = 1, b = 2
      var size: Int { let local = 1; return local }
      var owner = "" { didSet { notify() } }
      lazy var total: Int = { let sum = 1; return sum }()
      init?(id: Int) throws {}
      deinit {}
      subscript(index: Int) -> T { items[index] }
      static func == (x: Cart, y: Cart) -> Bool { func inner() {}; return true }
    }
    enum Mode { case on, timed(seconds: Int) }
    protocol Priced {
      associatedtype Unit
      var price: Int { get set }
      func tax<R>(at rate: R) -> Int
    }
    extension Cart.Line: Priced { func tax() {} }
    actor Till {}
    typealias Handler = (Int) -> Void
    infix operator <>: Joining
    macro traced() = #externalMacro(module: "M", type: "T")
    let (low, high) = bounds
    let _ = start()`,
  );
  expect(problem).toBeUndefined();
  expect(map).toEqual([
    "class Cart: @MainActor final class Cart<T> where T: Item",
    "  property Cart.a: var a = 1, b = 2",
    "  property Cart.b: var a = 1, b = 2",
    "  property Cart.size: var size: Int",
    '  property Cart.owner: var owner = ""',
    "  property Cart.total: lazy var total: Int = {…}()",
    "  method Cart.init: init?(id: Int) throws",
    "  method Cart.deinit: deinit",
    "  method Cart.subscript: subscript(index: Int) -> T",
    "  method Cart.==: static func == (x: Cart, y: Cart) -> Bool",
    "enum Mode: enum Mode",
    "  property Mode.on: case on, timed(seconds: Int)",
    "  property Mode.timed: case on, timed(seconds: Int)",
    "interface Priced: protocol Priced",
    "  type Priced.Unit: associatedtype Unit",
    "  property Priced.price: var price: Int { get set }",
    "  method Priced.tax: func tax<R>(at rate: R) -> Int",
    "block Cart.Line: extension Cart.Line: Priced",
    "  method Cart.Line.tax: func tax()",
    "class Till: actor Till",
    "type Handler: typealias Handler = (Int) -> Void",
    "function <>: infix operator <>: Joining",
    "macro traced: macro traced()",
    "variable low: let (low, high) = bounds",
    "variable high: let (low, high) = bounds",
  ]);
});

test("exports what another module can see", async () => {
  const { exported } = await outline(
    "A.swift",
    `
    open class A { public private(set) var a = 1; var b = 2 }
    public enum E { case c; func d() {} }
    public protocol P { func e() }
    public extension Array { func f() {}; private func g() {} }
    extension Set { func h() {} }
    struct S { public var i = 1 }`,
  );
  expect(exported).toEqual(["A", "A.a", "E", "E.c", "P", "P.e", "Array", "Array.f"]);
});

test("reads imports", async () => {
  const { imported } = await outline("A.swift", "import Foundation\n@testable import struct Geo.Point\n");
  expect(imported).toEqual(["Foundation, *", "Geo, Point"]);
});

test("sets supertypes and the traits of functions", async () => {
  const { symbol } = await outline(
    "A.swift",
    `
    class A: Base, One, Two {
      // MARK: Loading
      #if os(iOS)
      /// Loads it.
      func load() async -> Cart { guard ok else { return a ?? b } }
      #endif
    }
    struct B: One {}
    protocol Two: One {}`,
  );
  expect(symbol("A")).toMatchObject({ extends: ["Base"], implements: ["One", "Two"] });
  expect([symbol("B").implements, symbol("Two").extends]).toEqual([["One"], ["One"]]);
  expect(symbol("A.load")).toMatchObject({ async: true, type: "Cart", doc: "Loads it.", complexity: 3 });
});

test("mentions calls and types, but not locals, labels or strings", async () => {
  const { mentions } = await outline(
    "A.swift",
    `
    func run<T>(in store: Store, _ item: T) throws {
      guard let cart = try? Cart() else { return }
      cart.add(count: 2, "for \\(owner)")
      store.each { line in line }
      #if DEBUG
      for part in item { _ = part }
      #endif
    }`,
  );
  expect(mentions).toEqual(["use Store", "call Cart", "call Cart.add", "use owner", "call Store.each"]);
});

test.each([
  "let a = f(.success(()), b: ())",
  "nonisolated(unsafe) var a = 1",
  "func f(_ g: sending @escaping () -> Void) throws(Failure) { _ = consume g }",
  'let a = try! f(#"raw "text""#)',
])("reads newer or rarer syntax: %s", async (source) => {
  const { problem, names } = await outline("A.swift", `${source}\nclass Last {}\n`);
  expect([problem, names.at(-1)]).toEqual([undefined, "Last"]);
});

test("writes the map as Swift", async () => {
  const { text } = await outline("A.swift", "enum Mode: Int {\n  case on = 1, off\n}\nstruct Empty {}");
  expect(text).toBe("1| enum Mode: Int {\n2|   case on = 1, off\n3| }\n4| struct Empty {}\n");
});

// Wrong on purpose: one file does not tell a protocol from a class.
test("takes a class's first protocol for its superclass", async () => {
  expect((await outline("A.swift", "class A: Codable {}")).symbol("A").extends).toEqual(["Codable"]);
});
