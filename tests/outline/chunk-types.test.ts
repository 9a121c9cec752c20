import { expect, test } from "vitest";
import { chunkTypeOf, isChunkOfType } from "../../src/core/chunk-type.js";
import { outline, repeat } from "./helpers.js";

const body = (count, indent = "  ") => repeat(count, (i) => `${indent}total = total + price(${i}) * 100;\n`);

/** Each chunk's type and first line. */
async function typed(path, text) {
  const lines = text.split("\n");
  const { chunks, problem } = await outline(path, text);
  expect(problem).toBeUndefined();
  return chunks.map((chunk) => `${chunkTypeOf(path, chunk)}: ${lines[chunk.startLine - 1].trim()}`);
}

const GO = "package a\n";

test.each([
  ["function", "a.ts", "export const total = () => 1;"],
  ["class", "a.ts", `class Cart {\n  add() {\n${body(9)}  }\n}`],
  ["interface", "a.ts", "interface Cart {\n  add(): void;\n}"],
  ["interface", "a.ts", "type Id = string;"],
  ["other", "a.ts", 'import a from "a";\nconst b = 1;'],
  ["route", "a.js", 'app.get("/carts", auth, carts.list);'],
  ["route", "a.js", 'v1.post("/carts", function (req, res) {});'],
  ["route", "a.js", 'router.route("/carts").get(list);'],
  ["route", "a.ts", 'const shop = new Hono().use(log).get("/", (c) => c.text("a"));'],
  ["route", "a.ts", "export const shop = createTRPCRouter({ carts });"],
  ["route", "a.ts", "export const list = publicProcedure.input(id).query(load);"],
  ["route", "a.py", '@bp.route("/")\ndef index(): pass'],
  ["route", "a.py", 'def create():\n    @app.get(path="/a")\n    async def a(): pass'],
  ["route", "A.java", "class A {\n  @GetMapping\n  String list() { return null; }\n}"],
  ["route", "a.go", `${GO}func main() { mux.HandleFunc("GET /carts", list) }`],
  ["route", "a.go", `${GO}func (s *Shop) list(w http.ResponseWriter, r *http.Request) {}`],
  ["config", "a.js", 'app.use("/api", router);'],
  ["config", "a.ts", "const authed = t.middleware(check);"],
  ["config", "a.ts", "const authed = t.procedure.use(check);"],
  ["config", "a.py", "app.add_middleware(Cors)"],
  ["schema", "a.ts", 'export const carts = sqliteTable("carts", { id: text() });'],
  ["schema", "a.py", "class Cart(models.Model): pass"],
  ["schema", "a.py", "class Cart(Stamped):\n    name = models.CharField()"],
  ["schema", "a.py", "class Cart(Base):\n    id: Mapped[int] = mapped_column()"],
  ["schema", "A.java", "@Entity class A {}"],
  ["component", "a.tsx", "const Row = memo(() => <tr />);"],
  ["component", "a.jsx", "export default function () { return <></>; }"],
  ["component", "a.jsx", "class Row extends Component { render() { return <tr />; } }"],
  ["test", "a.js", 'it("lists", () => {\n  app.get("/a", list);\n});'],
  ["test", "a.rs", "#[cfg(test)]\nmod tests {\n    fn a() {}\n}"],
  ["doc", "a.md", "# Shop"],
])("%s in %s: %s", async (type, path, text) => {
  expect(await typed(path, text)).toEqual([`${type}: ${text.split("\n")[0]}`]);
});

test.each([
  ["a.js", 'map.get("x");'],
  ["a.js", 'app.get("env");'],
  ["a.js", 'axios.get("/x");\naxios.post("/x", data);\napi.put("/x", { a: 1 });'],
  ["a.js", 'request(app).get("/x").expect(200, () => {});'],
  ["a.js", '$.get("/x", function () {});\ncache.get("/x", () => 1);'],
  ["a.ts", 'db.query("select 1", () => {});\nclient.carts.list.query();'],
  ["a.tsx", "const renderRow = () => <tr />;"],
  ["a.py", '@mock.patch("shop.tax")\ndef a(): requests.get("/x")'],
  ["a.py", "class Net(keras.Model): pass"],
  ["A.java", 'interface A { @GetMapping("/a") String list(); }'],
  ["a.go", `${GO}func a() { http.Get("/x"); v := c.Get("/x", opts) }`],
])("nothing is marked in %s: %s", async (path, text) => {
  expect(await typed(path, text)).toEqual([expect.stringMatching(/^(other|function|class|interface):/)]);
});

// Wrong on purpose: neither the receiver nor the handler shows what this is.
test("misses a route with a named handler on a router with an unusual name", async () => {
  expect(await typed("a.js", 'v1.get("/a", list);')).toEqual(['other: v1.get("/a", list);']);
});

test("small chunks keep their types, and their comments, beside any neighbour", async () => {
  const text = [
    "function a() {}",
    "// Logs.\napp.use(log);",
    '// Lists.\napp.get("/a", list);\napp\n  .route("/b")\n  .get(() => {\n    b();\n  });',
    'const carts = pgTable("carts", {});',
    "const Row = () => <tr />;",
    `function b() {\n${body(12)}}`,
  ].join("\n");
  expect(await typed("a.jsx", text)).toEqual([
    "function: function a() {}",
    "config: // Logs.",
    "route: // Lists.",
    'schema: const carts = pgTable("carts", {});',
    "component: const Row = () => <tr />;",
    "function: function b() {",
  ]);
});

test("every part of a large route is a route, from its first decorator on", async () => {
  const text = `def a(): pass\n@cached\n@app.get(\n    "/a",\n)\ndef b():\n${repeat(2, (i) => `    # ${i}\n${body(30, "    ")}\n`)}`;
  expect(await typed("a.py", text)).toEqual(["function: def a(): pass", "route: @cached", "route: # 1"]);
});

test("a large class is its head, and then functions and routes", async () => {
  const method = (head) => `  ${head} {\n${body(20, "    ")}  }\n`;
  const text = `class A {\n${method("A()")}${method("void b()")}${method("@PostMapping\n  void c()")}}\n`;
  expect(await typed("A.java", text)).toEqual([
    "class: class A {",
    "function: void b() {",
    "route: @PostMapping",
  ]);
});

test.each([
  ["src/cart.test.ts", "route", "test"],
  ["tests/README.md", "doc", "doc"],
  ["docs/guide.rst", undefined, "doc"],
  ["docs/src/Hero.tsx", "component", "component"],
  ["package.json", undefined, "config"],
  ["tsconfig.build.json", undefined, "config"],
  [".github/workflows/ci.yml", undefined, "config"],
  ["data/cities.json", undefined, "other"],
  ["vite.config.ts", "function", "config"],
  ["src/middleware.ts", "function", "config"],
  ["src/config/load.ts", "function", "function"],
  ["app/route.ts", "function", "route"],
  ["web/src/app/api/[id]/route.ts", undefined, "route"],
  ["app/cart/page.tsx", "component", "route"],
  ["app/cart/page.tsx", "interface", "interface"],
  ["app/cart/layout.tsx", "component", "component"],
  ["src/route.ts", "function", "function"],
  ["pages/api/cart.ts", "function", "route"],
  ["pages/index.tsx", "component", "route"],
  ["pages/_app.tsx", "component", "component"],
])("in %s, a chunk whose text shows %s is %s", (path, type, expected) => {
  expect(chunkTypeOf(path, { type })).toBe(expected);
});

test.each([
  ["a.js", "route", ["config"], true],
  ["a.js", "config", ["route"], false],
  ["a.js", "class", ["function", "class"], true],
  ["app/page.tsx", "component", ["component"], true],
  ["a.test.js", "function", ["function"], false],
])("in %s, %s under the filter %s passes: %s", (path, type, filter, passes) => {
  expect(isChunkOfType(path, { type }, filter)).toBe(passes);
});
