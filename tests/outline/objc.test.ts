import { expect, test } from "vitest";
import { outline } from "./helpers.js";

const SOURCE = `
    #import <Foundation/Foundation.h>

    NS_ASSUME_NONNULL_BEGIN

    typedef NS_ENUM(NSInteger, LedgerKind) { LedgerKindCash, LedgerKindCard };
    FOUNDATION_EXPORT NSString *const LedgerKey;

    @protocol Audited <NSObject>
    - (void)audit;
    @end

    /// A ledger.
    @interface Ledger : NSObject <Audited>
    @property (nonatomic, copy, nullable) NSString *owner API_AVAILABLE(ios(13.0));
    - (void)postAmount:(NSInteger)amount note:(nullable NSString *)note;
    + (instancetype)sharedLedger NS_SWIFT_NAME(shared());
    @end

    @interface Ledger (Export)
    - (NSData *)exported;
    @end

    NS_ASSUME_NONNULL_END`;

test("maps each form of definition, and nothing local", async () => {
  const { text, problem } = await outline("Ledger.h", SOURCE);
  expect(problem).toBeUndefined();
  expect(text).toMatchInlineSnapshot(`
    "5| typedef NS_ENUM(NSInteger, LedgerKind) {
    5|   LedgerKindCash,
    5|   LedgerKindCard,
    5| };
    6| NSString *const LedgerKey;
    8| @protocol Audited <NSObject>
    9|   - (void)audit;
    10| @end
    13| @interface Ledger : NSObject <Audited>
    14|   @property (nonatomic, copy, nullable) NSString *owner;
    15|   - (void)postAmount:(NSInteger)amount note:(nullable NSString *)note;
    16|   + (instancetype)sharedLedger;
    17| @end
    19| @interface Ledger (Export)
    20|   - (NSData *)exported;
    21| @end
    "
  `);
});

test("reads imports, exports and docs", async () => {
  const { imported, exported, symbol } = await outline("Ledger.h", SOURCE);
  expect(imported.join(" | ")).toMatchInlineSnapshot(`"Foundation/Foundation.h, *"`);
  expect(exported.join(" ")).toMatchInlineSnapshot(
    `"LedgerKind LedgerKind.LedgerKindCash LedgerKind.LedgerKindCard LedgerKey Audited Audited.audit Ledger Ledger.owner Ledger.postAmount Ledger.sharedLedger Ledger Ledger.exported"`,
  );
  expect(symbol("Ledger").doc).toBe("A ledger.");
});

test("mentions what its code uses, and neither text nor locals", async () => {
  const { mentions } = await outline("Ledger.h", SOURCE);
  expect(mentions).toEqual(expect.arrayContaining(["implements Audited"]));
  for (const other of ["use note", "use end"]) expect(mentions).not.toContain(other);
});

test("a header is Objective-C by its code, and not by Doxygen's tags", async () => {
  const { names } = await outline("a.h", "/**\n@class Cart\n*/\nclass Cart { public: void add(); };");
  expect(names).toContain("Cart.add");
  expect((await outline("a.h", "typedef void (^Done)(void);")).map).toEqual([
    "type Done: typedef void (^Done)(void)",
  ]);
});

test("React Native's exported methods are methods", async () => {
  const source = "@implementation Pay\nRCT_EXPORT_MODULE();\nRCT_EXPORT_METHOD(charge:(int)n) { }\n@end";
  const { names, problem } = await outline("a.m", source);
  expect([names, problem]).toEqual([["Pay", "Pay.charge"], undefined]);
});

test("methods are found among macros, and in a class that a macro opens", async () => {
  const method = (name) => `- (void)${name} {\n  int local = 1;\n}\n`;
  const { names, problem } = await outline(
    "a.m",
    `@implementation View (Short)\nFORWARD(top);\nFORWARD_AVAILABLE(left, 8);\n${method("make")}@end\n` +
      `SpecBegin(ViewLayout) {\n  View *view;\n}\n${method("setUp")}${method("testTop")}SpecEnd\nint after;\n`,
  );
  expect([names, problem]).toEqual([["View", "View.make", "view", "setUp", "testTop", "after"], undefined]);
});

test("MATLAB has the same extension, and is plain text", async () => {
  const { symbols, problem, chunks } = await outline("a.m", "% Adds.\nfunction y = add(x)\n  y = x';\nend\n");
  expect([symbols, problem, chunks.length]).toEqual([[], undefined, 1]);
});
