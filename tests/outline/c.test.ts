import fc from "fast-check";
import { expect, test } from "vitest";
import { mask } from "../../src/outline/languages/c/mask/mask.js";
import { outline, repeat } from "./helpers.js";

test("finds names at any depth of a declarator, and tells functions from pointers to them", async () => {
  const { map, symbol } = await outline(
    "a.c",
    `
    int a = 1, *b, c[3] = {1, 2, 3}, (*d)(int x), e(void);
    void (*signal(int sig, void (*handler)(int)))(int);
    static const char **names(void) { int local; struct inner { int z; } i; return 0; }
    typedef int (*callback)(void *data);
    Item *old(a, b) int a; Name b; { return 0; }
    struct forward;
    Item (*next)(List *list) = first;
    const char *help[] = {"the first line of a long text", "the second line of a long text"};`,
  );
  expect(map).toEqual([
    "variable a: int a = 1",
    "variable b: int *b",
    "variable c: int c[3] = {1, 2, 3}",
    "variable d: int (*d)(int x)",
    "function e: int e(void)",
    "function signal: void (*signal(int sig, void (*handler)(int)))(int)",
    "function names: static const char **names(void)",
    "type callback: typedef int (*callback)(void *data)",
    "function old: Item *old(a, b) int a; Name b",
    "variable next: Item (*next)(List *list) = first",
    "variable help: const char *help[] = …",
  ]);
  expect(symbol("old").type).toBe("Item");
});

test("a struct goes by its tag, or else by its typedef or variable", async () => {
  const { names, text, symbol } = await outline(
    "a.h",
    `
    /* A place. */
    typedef struct { int x; unsigned seen : 1; } Point;
    typedef struct node { union { int i; }; struct { int lo; } range; } node;
    typedef struct list_s { int (*compare)(void *a); } list_t;
    typedef enum { RED, GREEN = 1 << 2 } color;
    enum { ALONE };`,
  );
  expect(names.join(" ")).toBe(
    "Point Point.x Point.seen node union node.i node.range node.range.lo list_s list_s.compare list_t " +
      "color color.RED color.GREEN enum ALONE",
  );
  expect(symbol("Point")).toMatchObject({ kind: "class", doc: "A place." });
  expect(text.replace(/\n\d+\| +/g, " ")).toBe(
    "2| typedef struct { int x; unsigned seen : 1; } Point; " +
      "typedef struct node { union { int i; }; struct { int lo; } range; } node; " +
      "struct list_s { int (*compare)(void *a); }; typedef struct list_s list_t; " +
      "typedef enum { RED, GREEN = 1 << 2, } color; enum { ALONE, };\n",
  );
});

test("lists macros wherever they stand, without long bodies or the include guard", async () => {
  const { map, symbol, imported, problem } = await outline(
    "a.h",
    `
    #ifndef SHOP_1234
    #define SHOP_1234
    #include <sys/types.h>
    #  include "../cart.h" /* why */
    /** The limit. */
    #define MAX 10 /* ten */
    #define EMPTY${" "}
    #define URL "http://x"
    #define MIN(a, b) \\
      ((a) < (b) ? /* less */ \\
       (a) : (b))
    #define LONG (${"FLAG | ".repeat(12)}0)
    enum e { A,
    #define A_TOO A
    #include "more.def"
    B };
    void f(void) {
    #define LOCAL 1
    }
    #endif`,
  );
  expect(map).toEqual([
    "macro MAX: #define MAX 10",
    "macro EMPTY: #define EMPTY",
    'macro URL: #define URL "http://x"',
    "macro MIN: #define MIN(a, b)",
    "macro LONG: #define LONG …",
    "enum e: enum e",
    "  property e.A: A",
    "  macro e.A_TOO: #define A_TOO A",
    "  property e.B: B",
    "function f: void f(void)",
  ]);
  expect(symbol("MAX").doc).toBe("The limit.");
  expect(symbol("MIN")).toMatchObject({ line: 9, endLine: 11 });
  expect(imported).toEqual(["sys/types.h, *", "../cart.h, *", "more.def, *"]);
  expect(problem).toBeUndefined();
});

test("reads every branch of a conditional, but only the first of several fragments", async () => {
  const { map, problem } = await outline(
    "a.c",
    `
    #ifdef __cplusplus
    extern "C" {
    #endif
    #if WIN
    int open_win(void);
    #else
    int open_posix(void);
    #endif
    #if 0
    it's not code {
    #endif
    #ifdef WIDE
    int run(long n) {
    #else
    int run(int n) {
    #endif
      return n;
    }
    int last(int a
    #ifdef MORE
      , int b
    #endif
    );
    #ifdef __cplusplus
    }
    #endif`,
  );
  expect(map).toEqual([
    "function open_win: int open_win(void)",
    "function open_posix: int open_posix(void)",
    "function run: int run(long n)",
    "function last: int last(int a , int b)",
  ]);
  expect(problem).toBeUndefined();
});

test("macros that annotate a declaration stay in its signature and do not take its name", async () => {
  const { map, symbol, problem } = await outline(
    "a.c",
    `
    __BEGIN_DECLS
    /** Starts. */
    LIB_EXTERN Code start(char __user *buffer, int size __maybe_unused);
    static noinline void __init __printf(1, 2) __log(const char *format, ...) __acquires(lock) {}
    PUBLIC(char *) print(Json *item);
    static unsigned count __read_mostly = 1;
    struct __aligned(8) header { u8 kind; u8 : 4; } __packed;
    SYSCALL_DEFINE1(close, int, fd) { list_for_each(p, head) { asm volatile("" ::: "memory"); } }
    MODULE_LICENSE("GPL");
    __END_DECLS`,
  );
  expect(map).toEqual([
    "function start: LIB_EXTERN Code start(char __user *buffer, int size __maybe_unused)",
    "function __log: static noinline void __init __printf(1, 2) __log(const char *format, ...) __acquires(lock)",
    "function print: PUBLIC(char *) print(Json *item)",
    "variable count: static unsigned count __read_mostly = 1",
    "class header: struct __aligned(8) header",
    "  property header.kind: u8 kind",
    "function SYSCALL_DEFINE1(close, int, fd): SYSCALL_DEFINE1(close, int, fd)",
  ]);
  expect(symbol("start")).toMatchObject({ doc: "Starts.", column: 1, type: "Code" });
  expect(problem).toBeUndefined();
});

test("all but what is static is exported", async () => {
  const { exported } = await outline(
    "a.c",
    "#define M 1\nstatic int a, b;\nint c(int v[static 2]);\nconst static int d(void) {}\nstruct s { int x; };\n",
  );
  expect(exported).toEqual(["M", "c", "s", "s.x"]);
});

test("mentions calls, types and members, but no locals, labels or words of strings", async () => {
  const { mentions, symbol } = await outline(
    "a.c",
    `
    #define TWICE(x) scale(x, "some words")
    #if HAVE_TAX
    int total(struct cart *cart, size_t n) {
      Item *item = first(cart, "more words");
      for (int i = 0; i < MAX && item->price; i++) if (!cart->add(i)) goto out;
      switch (n) { case SMALL: case 'a': break; default: break; }
    out:
      return n ? container_of(item, struct box, n) : 0;
    }
    #endif`,
  );
  expect(mentions).toEqual([
    "call scale",
    "use HAVE_TAX",
    "use cart",
    "use Item",
    "call first",
    "use MAX",
    "use Item.price",
    "call cart.add",
    "use SMALL",
    "call container_of",
    "use box",
  ]);
  expect(symbol("total").complexity).toBe(7);
});

test("a header is C unless its code is C++", async () => {
  const c = await outline("a.h", "/* class A { std::string }\nclass B */\nstruct class *new(int private);\n");
  expect(c.map).toEqual(["function new: struct class *new(int private)"]);
  expect((await outline("a.h", "class A {\n  void f();\n};\n")).names).toEqual(["A", "A.f"]);
});

test("a broken file keeps its other symbols, and is marked", async () => {
  const { names, problem } = await outline("a.c", "int a(void);\nint b c) @;\nstruct s { int x; };\n");
  expect(names).toEqual(expect.arrayContaining(["a", "s", "s.x"]));
  expect(problem).toBe("syntax error at line 2");
});

// Wrong on purpose: macros are not expanded.
test("misses what a macro declares, and a `static` that one stands for", async () => {
  const { names, exported } = await outline("a.c", "static DEFINE_MUTEX(lock);\nLOCAL int f(void) {}\n");
  expect(names).toEqual(["f"]);
  expect(exported).toEqual(["f"]);
});

// Wrong on purpose: the parser is not shown expressions.
test("misses a syntax error inside an expression", async () => {
  expect((await outline("a.c", "int f(void) { return 1 + * ; }\n")).problem).toBeUndefined();
});

test("the mask keeps any text's length and line breaks", () => {
  const pieces = `a|FOO|__x|int|struct|enum|class|template|operator|using|case|if|namespace|friend|extern|(|)|{|}|[|]|<|>|;|,|:|::|=|?|*|->|"s"|"|'|R"(|/*|*/|//|\\|\n|\n|\n#if A|\n#if 0|\n#else|\n#endif|\n#define |\n#include |1|é`;
  const texts = fc.array(fc.constantFrom(...pieces.split("|")), { maxLength: 60, size: "max" });
  const shape = (text) => text.replace(/[^\n]/g, " ");
  fc.assert(
    fc.property(texts, fc.constantFrom("", " "), fc.boolean(), (parts, gap, isCpp) => {
      const text = parts.join(gap);
      expect(shape(mask(text, isCpp))).toBe(shape(text));
    }),
    { numRuns: 2000, seed: 1 },
  );
});

test("a header of many macros is listed whole", async () => {
  const { symbols, problem } = await outline(
    "regs.h",
    repeat(20_000, (n) => `#define REG_${n}   0x${n}L\n`),
  );
  expect(symbols).toHaveLength(20_000);
  expect(problem).toBeUndefined();
});
