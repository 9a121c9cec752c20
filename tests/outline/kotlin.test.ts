import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("lists every kind of declaration, without bodies or locals", async () => {
  const { map, problem } = await outline(
    "Cart.kt",
    `
    class Cart<T>(val id: Int = 1, tax: Int) {
      init { val local = tax }
      constructor() : this(1, 2) { fun inner() {} }
      val total by lazy { val sum = 1; sum }
      val size: Int get() = items.size
      var owner = "nobody"
        private set
      val task = object : Runnable { override fun run() {} }
      fun add(item: T) = items.add(item)
      companion object { fun empty() = Cart<Int>() }
    }
    object Registry
    fun interface Rule { fun check(): Boolean }
    annotation class Hot
    enum class Mode { ON(1) { override fun f() = 1 }, OFF; fun g() {} }
    typealias Carts<T> = List<Cart<T>>
    const val LIMIT = 10`,
  );
  expect(problem).toBeUndefined();
  expect(map).toEqual([
    "class Cart: class Cart<T>(val id: Int = 1, tax: Int)",
    "  property Cart.id: val id: Int = 1",
    "  method Cart.constructor: constructor()",
    "  property Cart.total: val total by lazy {…}",
    "  property Cart.size: val size: Int",
    '  property Cart.owner: var owner = "nobody"',
    "  property Cart.task: val task = object : Runnable {…}",
    "  method Cart.add: fun add(item: T)",
    "  block Companion: companion object",
    "    method Cart.empty: fun empty()",
    "class Registry: object Registry",
    "interface Rule: fun interface Rule",
    "  method Rule.check: fun check(): Boolean",
    "interface Hot: annotation class Hot",
    "enum Mode: enum class Mode",
    "  property Mode.ON: ON(1)",
    "  property Mode.OFF: OFF",
    "  method Mode.g: fun g()",
    "type Carts: typealias Carts<T> = List<Cart<T>>",
    "variable LIMIT: const val LIMIT = 10",
  ]);
});

test("an extension belongs to its receiver, and is exported by its own name", async () => {
  const { names, exports } = await outline(
    "A.kt",
    `
    fun <T> shop.Cart<T>?.total() = 1
    val String.slug: String get() = this
    private fun Cart.hidden() {}
    fun <T> T.logged() = this
    class A {
      fun Cart.member() {}
    }`,
  );
  expect(names).toEqual(["Cart.total", "String.slug", "Cart.hidden", "logged", "A", "A.member"]);
  expect(exports.map(({ name }) => name)).toEqual(["total", "slug", "logged", "A"]);
});

test("exports what is neither private nor internal", async () => {
  const { exported } = await outline(
    "A.kt",
    `
    class A private constructor(private val a: Int, val b: Int) {
      protected fun c() {}
      internal fun d() {}
      private companion object { val e = 1 }
    }
    internal class B {
      fun f() {}
      companion object { val g = 1 }
    }`,
  );
  expect(exported).toEqual(["A", "A.b", "A.c"]);
});

test("reads the package and imports", async () => {
  const source = "package a.b\nimport c.D\nimport c.e.*\nimport c.F as G\nimport c.get\n";
  expect(await outline("A.kt", source)).toMatchObject({
    namespace: "a.b",
    imported: ["c, D", "c.e, *", "c, F as G", "c, get"],
  });
});

test("sets supertypes and the traits of functions", async () => {
  const { symbol } = await outline(
    "A.kt",
    `
    class A(port: Port) : Base(1), Closeable, Port by port {
      /** Loads it. */
      suspend fun load(n: Int): Cart = when (n) { 1, 2 -> a ?: b; else -> c }
    }
    interface Port : Closeable`,
  );
  expect(symbol("A")).toMatchObject({ extends: ["Base"], implements: ["Closeable", "Port"] });
  expect(symbol("Port").extends).toEqual(["Closeable"]);
  expect(symbol("A.load")).toMatchObject({ async: true, type: "Cart", doc: "Loads it.", complexity: 3 });
});

test("mentions calls and types, but not locals, named arguments, labels or strings", async () => {
  const { mentions } = await outline(
    "A.kt",
    `
    fun <T> run(store: Store, item: T) {
      val cart = Cart()
      cart.add(count = 2, "for \${owner}", true)
      transaction { each -> store?.save(each, it); return@transaction }
      item shouldBe null
    }`,
  );
  expect(mentions).toEqual([
    "use Store",
    "call Cart",
    "call Cart.add",
    "use owner",
    "call transaction",
    "call Store.save",
    "call shouldBe",
  ]);
});

test("an annotated class is not taken for an expression", async () => {
  const { map, symbol } = await outline(
    "A.kt",
    `
    /** A service. */
    @Service
    @Named(of("a b")) @Lazy open class A {
      fun run() {}
    }
    @Target(Kind.CLASS)
    annotation class B`,
  );
  expect(map).toEqual([
    'class A: @Service @Named(of("a b")) @Lazy open class A',
    "  method A.run: fun run()",
    "interface B: @Target(Kind.CLASS) annotation class B",
  ]);
  expect(symbol("A")).toMatchObject({ line: 2, doc: "A service." });
});

test.each([
  "fun f() {\n  a()\n  where?.b()\n  val id = insert { } get key\n  get { }\n  set(a, b)\n}",
  "fun f() = when (a) {\n  is B if c -> 1\n  else -> 2\n}",
  "class A {\n  val b\n    @OptIn(C::class)\n    get() = 1\n}",
  "class A\n@PublishedApi\ninternal constructor(val b: Int)",
  "actual class A\nactual constructor(val b: Int)",
  "context(scope: Scope)\nfun f(g: context(Scope) () -> Unit) {}",
  'val a = $$"${" + """b=""""" + \'\\\\\'',
  "class A {\n  // }\n  fun f() = '{'\n  fun g() {} }",
  "class A {\n  fun `sorted by name`() {\n  }\n}",
])("reads valid code that the grammar rejects: %j", async (source) => {
  const { problem, names } = await outline("A.kt", `${source}\nclass Last\n`);
  expect([problem, names.at(-1)]).toEqual([undefined, "Last"]);
});

test("a text may end inside an annotation", async () => {
  expect((await outline("A.kt", "class A {\n  val b = 1\n  @Cut")).problem).toMatch(/syntax error/);
});

test("writes the map as Kotlin, with each property once", async () => {
  const { text } = await outline(
    "A.kt",
    `
    @Table("a, b") class A<T>(val a: Map<T, T>, var b: () -> T, tax: Int, val c: String = ")") : B(tax)
    class Plain(tax: Int)
    enum class Mode { ON }`,
  );
  expect(text.split("\n")).toEqual([
    '1| @Table("a, b") class A<T>(…, tax: Int, …) : B(tax) {',
    "1|   val a: Map<T, T>",
    "1|   var b: () -> T",
    '1|   val c: String = ")"',
    "1| }",
    "2| class Plain(tax: Int)",
    "3| enum class Mode {",
    "3|   ON,",
    "3| }",
    "",
  ]);
});

test("closes a list of properties that is too long for a signature", async () => {
  const properties = Array.from({ length: 60 }, (_, index) => `val field${index}: Int`);
  const { text, symbols } = await outline("A.kt", `data class A(${properties.join(", ")})`);
  expect([text.split("\n")[0], symbols.length]).toEqual(["1| data class A(…) {", 61]);
});

// Wrong on purpose: the grammar reads a name after `$` as text.
test("misses a name in a string template without braces", async () => {
  expect((await outline("A.kt", 'val a = "for $owner"')).mentions).toEqual([]);
});
