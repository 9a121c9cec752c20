import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("lists the declarations of Scala 2, without bodies or locals", async () => {
  const { map, problem } = await outline(
    "Cart.scala",
    `
    @deprecated sealed abstract class Cart[+A](tax: Int, val id: Int) {
      def this() = this(1, 2)
      type Item <: { def price: Int }
      def |+|[B >: A](other: Cart[B])(implicit ev: Eq[B]): Cart[B] = { val local = 1; other }
      lazy val total = { def sum = 1; sum }
      val (low, high) = bounds
      var size: Int
    }
    case class Line[A](item: A, count: Int = 1)(note: String)
    trait Priced { def price: Int }
    object Cart { implicit val eq: Eq[Int] = new Eq[Int] { def eqv = true } }
    package object shop { type Id = Long }`,
  );
  expect(problem).toBeUndefined();
  expect(map).toEqual([
    "class Cart: @deprecated sealed abstract class Cart[+A](tax: Int, val id: Int)",
    "  property Cart.id: val id: Int",
    "  method Cart.this: def this()",
    "  type Cart.Item: type Item <: { def price: Int }",
    "  method Cart.|+|: def |+|[B >: A](other: Cart[B])(implicit ev: Eq[B]): Cart[B]",
    "  property Cart.total: lazy val total = {…}",
    "  property Cart.low: val (low, high) = bounds",
    "  property Cart.high: val (low, high) = bounds",
    "  property Cart.size: var size: Int",
    "class Line: case class Line[A](item: A, count: Int = 1)(note: String)",
    "  property Line.item: item: A",
    "  property Line.count: count: Int = 1",
    "interface Priced: trait Priced",
    "  method Priced.price: def price: Int",
    "class Cart: object Cart",
    "  property Cart.eq: implicit val eq: Eq[Int] = new Eq[Int] {…}",
    "block shop: package object shop",
    "  type Id: type Id = Long",
  ]);
});

test("lists the declarations of Scala 3", async () => {
  const { map, problem } = await outline(
    "Cart.scala",
    `
    private enum Mode derives Eq:
      case On, Off
      case Timed(seconds: Int)
    end Mode
    given byId: Ord[Cart] with
      def compare(a: Cart) =
        val local = 1
        local
    given [A: Ord] => Ord[List[A]]:
      def compare = 0
    given Context = Context.global
    extension [A](cart: Cart[A])
      def total: Int = 1
    opaque type Id = Long`,
  );
  expect(problem).toBeUndefined();
  expect(map).toEqual([
    "enum Mode: private enum Mode derives Eq",
    "  property Mode.On: case On, Off",
    "  property Mode.Off: case On, Off",
    "  property Mode.Timed: case Timed(seconds: Int)",
    "class byId: given byId: Ord[Cart] with",
    "  method byId.compare: def compare(a: Cart)",
    "class given: given [A: Ord] => Ord[List[A]]",
    "  method given.compare: def compare",
    "variable given: given Context",
    "block Cart: extension [A](cart: Cart[A])",
    "  method Cart.total: def total: Int",
    "type Id: opaque type Id = Long",
  ]);
});

test("exports what is not private", async () => {
  const { exported } = await outline(
    "A.scala",
    `
    class A private (private val a: Int) { protected def b = 1; private[shop] def c = 1 }
    private enum B { case C }
    private object Hidden { extension (n: Int) def d = 1 }
    extension (n: Long) def e = 1`,
  );
  expect(exported).toEqual(["A", "A.b", "Long", "Long.e"]);
});

test("reads chained packages, imports and exports", async () => {
  const { namespace, imported, imports, exports } = await outline(
    "A.scala",
    `
    package shop.web

    package carts
    import a.B, a.c._
    import d.{E, F => G, Hidden => _, given, *}
    import h.I as J
    export k.L`,
  );
  expect(namespace).toBe("shop.web.carts");
  expect(imported).toEqual(["a, B", "a.c, *", "d, E, F as G, *", "h, I as J", "k, L"]);
  expect(imports[0].line).toBe(4);
  expect(exports).toEqual([{ name: "L", source: "k", line: 7 }]);
});

test("sets supertypes, types, docs and complexity", async () => {
  const { symbol } = await outline(
    "A.scala",
    `
    class A extends Base[Int]()(ev) with shop.Priced {
      /** Loads it. */
      def load(n: Any): Cart = n match { case () => a; case m: Int if m > 1 && ok => b }
    }`,
  );
  expect(symbol("A").extends).toEqual(["Base[Int]", "shop.Priced"]);
  expect(symbol("A.load")).toMatchObject({ type: "Cart", doc: "Loads it.", complexity: 5 });
});

test("mentions calls and types, but not locals, named arguments or strings", async () => {
  const { mentions } = await outline(
    "A.scala",
    `
    def run[T](store: Store, item: T) =
      val cart = new Cart
      cart.add[T](count = 2, "text")
      store.each { line => line }
      for x <- item yield x max 1
      item match
        case Gift(Gift(inner), tag) | Empty => inner(tag)`,
  );
  expect(mentions).toEqual([
    "use Store",
    "call Cart",
    "call Cart.add",
    "call Store.each",
    "call max",
    "call Gift",
    "use Empty",
  ]);
});

test("writes the map with braces, and each property once", async () => {
  const { text } = await outline(
    "A.scala",
    `
    case class Line[A <: Item](item: A, ev: A <:< B)(note: String) extends Row(1):
      def total = 1
    case object Empty extends Row(0)`,
  );
  expect(text.split("\n")).toEqual([
    "1| case class Line[A <: Item](…)(note: String) extends Row(1) {",
    "1|   val item: A",
    "1|   val ev: A <:< B",
    "2|   def total",
    "2| }",
    "3| case object Empty extends Row(0)",
    "",
  ]);
});

// Wrong on purpose: the grammar marks no text in a template.
test("an indented body ends before the next doc comment, but its interpolations are not read", async () => {
  const { symbol, mentions } = await outline(
    "A.scala",
    `
    def a =
      s"for \${owner()}"

    /** Next. */
    def b = 2`,
  );
  expect([symbol("a").endLine, symbol("b").doc, mentions]).toEqual([2, "Next.", []]);
});
