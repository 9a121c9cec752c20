import { expect, test } from "vitest";
import { looksLikeApplication } from "../../src/pack/overview/application/is-application.js";
import { routesPart } from "../../src/pack/overview/application/routes.js";
import { parseXml } from "../support/parsers.js";
import { folder, functions, newService } from "../support/workspace.js";

async function overviewOf(files, request = {}, service = newService()) {
  const { root } = folder({ ...files, "filler.txt": "filler ".repeat(9000) });
  const reply = await service.generateContext(root, { maxTokens: 4000, ...request });
  const sections = Object.fromEntries(parseXml(reply.text).map(({ name, text }) => [name, text.trim()]));
  return { ...reply, sections };
}

const handlers = (...methods) => methods.map((method) => `export async function ${method}() {}\n`).join("");
const SHOP = {
  "package.json": JSON.stringify({
    scripts: { postinstall: "patch", "db:seed": "tsx seed.ts", test: "vitest run", dev: "next dev" },
    dependencies: { next: "^15.1.0", "left-pad": "1" },
  }),
  "yarn.lock": "",
  "proto/stock.proto": "service Stock {\n  rpc Count(A) returns (B);\n  rpc Hold(A) returns (B);\n}\n",
  Makefile: "CC := gcc\n.PHONY: lint\nlint: deps\n\t@biome check\n",
  "compose.yaml": "services:\n  web:\n    build: .\n  db:\n    image: postgres:16\nvolumes:\n  data:\n",
  "app/layout.tsx": functions("layout", 3),
  "app/api/orders/route.ts": handlers("GET", "POST"),
  "app/api/orders/[id]/route.ts": handlers("GET"),
  "examples/demo/app/api/hello/route.ts": handlers("GET"),
  "prisma/schema.prisma":
    "model Buyer {\n  id Int @id\n  email String\n  orders Order[]\n}\n\nmodel Order {\n  total Int\n  createdAt DateTime\n  buyerId Int\n  buyer Buyer @relation(fields: [buyerId], references: [id])\n}\n",
};

test("an application's overview starts with its stack, commands, entry points, routes and models", async () => {
  const { sections, text } = await overviewOf(SHOP);
  expect(sections).toMatchObject({
    stack: expect.stringMatching(/\nnpm: next 15$/),
    commands:
      "yarn run dev  # next dev\nyarn run test  # vitest run\nyarn run …  # db:seed\nmake lint  # biome check\ndocker compose up  # web, db (postgres)",
    entry_points: "app: app/layout.tsx",
    routes: "/api/orders | GET+POST ., {id} | app/api/orders/",
    rpc_services: "Stock | Count, Hold | proto/stock.proto",
    data_model: "prisma/schema.prisma\n  Buyer: email -> Order[]\n  Order: total -> Buyer",
  });
  expect(text.indexOf("<data_model")).toBeLessThan(text.indexOf("<file_map"));
});

test("a library gets only its stack and commands", async () => {
  const { text, sections } = await overviewOf({
    "pyproject.toml":
      '[project]\nname = "fee"\nrequires-python = ">=3.11"\ndependencies = ["attrs"]\n[tool.pytest]\n',
    "fee/app.py": "def quote(): pass\n",
  });
  expect(sections).toMatchObject({ stack: "python 100%\nPython 3.11+\nneeds: attrs", commands: "pytest" });
  expect(text).not.toMatch(/<(entry_points|routes|data_model)/);
});

test.each([
  ["a framework with two routes", { "web/app.py": 340 }, { "web/app.py": 2 }, false],
  [
    "a library with a test harness",
    { "src/a.py": 90, "runtime-tests/a.py": 5 },
    { "runtime-tests/a.py": 9 },
    false,
  ],
  ["a small program with one route", { "app.py": 20 }, { "app.py": 1 }, true],
  ["a large program with five routes", { "internal/a.py": 9, "core.py": 900 }, { "internal/a.py": 5 }, true],
  ["a program in a folder called website", { "website/a.py": 20, "main.py": 1 }, { "website/a.py": 2 }, true],
])("whether %s is an application", (_, kilobytes, counts, isApplication) => {
  const files = Object.entries(kilobytes).map(([path, size]) => ({
    path,
    size: size * 1000,
    language: "python",
  }));
  const declarations = Object.entries(counts).flatMap(([path, count]) => Array(count).fill(path));
  expect(looksLikeApplication(files, declarations)).toBe(isApplication);
});

test("a library's overview leaves out the routes, services and models of its website and tools", async () => {
  const { text, sections } = await overviewOf({
    "pyproject.toml": '[project]\nname = "fee"\ndependencies = ["attrs"]\n',
    "fee/quote.py": "def quote(): pass\n".repeat(40),
    "www/app.py": 'from flask import Flask\napp = Flask(__name__)\n@app.get("/docs")\ndef docs(): pass\n',
    "tools/greet.proto": "service Greet {\n  rpc Ping(A) returns (B);\n}\n",
    "tools/user.sql": "CREATE TABLE user (name TEXT);\n",
  });
  expect(sections.stack).toMatch(/needs: attrs$/);
  expect(text).not.toMatch(/<(entry_points|routes|rpc_services|data_model)/);
});

test("only `table=True` among a class's bases makes an SQLModel table", async () => {
  const { sections } = await overviewOf({
    "models.py":
      "class Hero(\n    SQLModel, table=True\n):\n    name: str\n\nclass Chain(Base):\n    size: int\n    def freeze(self):\n        show(immutable=True, table=True)\n",
  });
  expect(sections.data_model).toBe("models.py\n  Hero: name");
});

test("each library's models are read, with their columns and references", async () => {
  const { sections } = await overviewOf({
    "a/models.py":
      'from django.db import models\n\nclass Pet(models.Model):\n    age = models.IntegerField()\n    vet = models.ForeignKey(\n        "b.Vet", models.CASCADE)\n',
    "b/db.py":
      'class Vet(Base):\n    __tablename__ = "vets"\n    fee: Mapped[int] = mapped_column()\n    pets: Mapped[list["Pet"]] = relationship()\n',
    "app/models/story.rb": 'class Story < ApplicationRecord\n  belongs_to :author, class_name: "Vet"\nend\n',
    "db/schema.rb":
      '  create_table "stories" do |t|\n    t.string "title"\n    t.bigint "author_id"\n  end\n',
    "c/Item.php": "<?php\nuse Illuminate\\Database\\Eloquent\\Model;\nabstract class Item extends Model {}\n",
    "c/Book.php":
      "<?php\nuse Illuminate\\Database\\Eloquent\\Builder;\nclass Book extends Item {\n  protected $fillable = ['isbn'];\n  public function stories() { return $this->hasMany(Story::class); }\n}\n",
    "d/Visit.java":
      "@Entity\nclass Visit {\n  static int MAX;\n  private String note;\n  @ManyToOne\n  private Pet pet;\n}\n",
    "e/Db.cs":
      "class Db : DbContext {\n  public DbSet<Bill> Bills { get; set; }\n  /*\n  public DbSet<Db> Olds { get; set; }*/\n}\n",
    "e/Bill.cs": "class Bill {\n  public int Sum { get; set; }\n  public Visit? Visit { get; set; }\n}\n",
    "f/cage.go": 'package f\n\ntype Cage struct {\n\tSize int `gorm:"index"`\n}\n',
    "g/schema.ts": 'import "drizzle-orm";\nexport const meals = pgTable("meals", {\n  kind: text(),\n});\n',
  });
  expect(sections.data_model.match(/(?<=^ {2}).*/gm).sort()).toEqual([
    "Bill: Sum -> Visit",
    "Book: isbn -> Story[]",
    "Cage: Size",
    "Pet: age -> Vet",
    "Story: title -> Vet",
    "Vet: fee -> Pet[]",
    "Visit: note -> Pet",
    "meals: kind",
  ]);
});

test("without models, the tables are those that the migrations leave", async () => {
  const { sections } = await overviewOf({
    "migrations/1.sql": "CREATE TABLE team (name TEXT);\nCREATE TABLE old (x INT);\n",
    "migrations/2.sql":
      "DROP TABLE old;\nALTER TABLE team ADD COLUMN plan TEXT;\nCREATE TABLE seat (of INT REFERENCES team(id));\n",
    "migrations/2.down.sql": "DROP TABLE seat;\n",
  });
  expect(sections.data_model).toBe("migrations/\n  team: name, plan\n  seat: of -> team");
});

test("at any level of detail, the table of routes accounts for every path", () => {
  const routes = Array.from({ length: 120 }, (_, at) => ({
    method: "GET",
    path: `/api/area${at % 7}/${at % 2 ? "{id}/" : ""}leaf${at}`,
    handler: { path: `src/area${at % 7}.ts` },
  }));
  const { levels, write } = routesPart(routes);
  for (let level = 1; level <= levels; level++) {
    const text = write(level);
    const counted = Array.from(text.matchAll(/\+(\d+)|(\d+) (?:other )?path/g), ([, more, all]) =>
      Number(more ?? all),
    );
    expect(counted.reduce((a, b) => a + b, text.match(/leaf/g)?.length ?? 0)).toBe(120);
  }
  expect(write(levels).match(/leaf/g)).toHaveLength(120);
});

test("a small budget still holds, with a little of each section", async () => {
  const service = newService();
  for (const maxTokens of [150, 300]) {
    const { metadata } = await overviewOf(SHOP, { maxTokens }, service);
    expect(metadata.totalTokens).toBeLessThanOrEqual(maxTokens);
  }
  expect((await overviewOf(SHOP, { maxTokens: 700 }, service)).text).toMatch(
    /<commands.*<routes.*<data_model/s,
  );
});

test("a secret in a script is reported and redacted, and an ignored schema is not read", async () => {
  const token = `ghp_${"aB3dE5gH7jK9".repeat(3)}`;
  const files = {
    ...SHOP,
    ".aiignore": "prisma/",
    "package.json": JSON.stringify({ scripts: { dev: `next dev --telemetry-disabled --with ${token}` } }),
  };
  const { text, metadata } = await overviewOf(files, { secrets: "redact" });
  expect(text).not.toMatch(/ghp_aB3|Buyer/);
  expect(metadata.secrets).toMatchObject([{ path: "package.json" }]);
});
