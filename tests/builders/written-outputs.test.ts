// Outputs written from the tools' formats, for Windows and for tools that were not run. Those in captured/ are real.
import { expect, test } from "vitest";
import { buildFixContext } from "../../src/builders.js";
import { folder, stubs } from "../support/workspace.js";

const FILES = stubs(
  ...["src/Shop/Till.cs", "tests/TillTests.cs", "native/till.cpp", "native/till.h", "native/legacy.c"],
  ...["app/src/main/kotlin/shop/Till.kt", "app/src/test/kotlin/shop/TillTest.kt", "app/build.gradle.kts"],
  ...[
    "app/models/cart.rb",
    "test/cart_test.rb",
    "lib/broken.rb",
    "site/src/Cart.php",
    "site/tests/CartTest.php",
  ],
  ...[
    "src/till.ts",
    "web/src/cart.tsx",
    "index.js",
    "shop/till.py",
    "backend/api/views.py",
    "backend/manage.py",
  ],
);

function told(output: string) {
  const { errors } = buildFixContext({ output }, { root: folder(FILES).root });
  return errors.map(({ file, line, column, inWorkspace, severity, code, test, message, trace }) =>
    [
      inWorkspace ? [file, line, column].filter(Boolean).join(":") : "elsewhere",
      ...[severity, code, test, message],
      ...trace.map((frame) => `< ${frame.file}:${frame.line}`),
    ]
      .filter(Boolean)
      .join(" "),
  );
}

const CS0103 = String.raw`C:\dev\shop\src\Shop\Till.cs(6,16): error CS0103: The name 'coins' does not exist [C:\dev\shop\src\Shop\Shop.csproj]`;

test.each([
  [
    "MSBuild on Windows",
    `  Determining projects to restore...\n${CS0103}\n\nBuild FAILED.\n\n${CS0103}\n    0 Warning(s)\n    1 Error(s)\n`,
    ["src/Shop/Till.cs:6:16 error CS0103 The name 'coins' does not exist"],
  ],
  [
    "MSBuild's own errors",
    "MSBUILD : error MSB1009: Project file does not exist.\nCSC : error CS5001: No Main [/a/b.csproj::TargetFramework=net8.0]",
    ["elsewhere error MSB1009 Project file does not exist.", "elsewhere error CS5001 No Main"],
  ],
  [
    "MSVC, its linker and clang-cl",
    String.raw`2>D:\a\shop\native\till.cpp(9,5): error C2660: 'total': function does not take 2 arguments
2>D:\a\shop\native\till.h(3,5): message : see declaration of 'total'
native\legacy.c(1) : fatal error C1083: Cannot open include file: 'x.h'
native\legacy.c(4,2): warning: unused variable
till.obj : error LNK2019: unresolved external symbol total`,
    [
      "native/till.cpp:9:5 error C2660 'total': function does not take 2 arguments < native/till.h:3",
      "native/legacy.c:1 error C1083 Cannot open include file: 'x.h'",
      "elsewhere error LNK2019 unresolved external symbol total",
      "native/legacy.c:4:2 warning unused variable",
    ],
  ],
  [
    "dotnet test",
    String.raw`[xUnit.net 00:00:00.35]     Shop.TillTests.Adds(count: 2) [FAIL]
  Failed Shop.TillTests.Adds(count: 2) [< 1 ms]
  Error Message:
   Assert.Equal() Failure
Expected: 2
  Stack Trace:
     at Shop.TillTests.Adds(Int32 count) in D:\a\shop\tests\TillTests.cs:line 12
  Failed Closes [1 s]
  Error Message:
   System.InvalidOperationException : empty
  Stack Trace:
     at Shop.Till.Close() in /_/src/Shop/Till.cs:line 6
--- End of stack trace from previous location ---
   at Shop.TillTests.Closes() in /_/tests/TillTests.cs:line 20

Failed!  - Failed:     2, Passed:     0, Skipped:     0, Total:     2`,
    [
      "tests/TillTests.cs:12 error Shop.TillTests.Adds(count: 2) Assert.Equal() Failure\nExpected: 2",
      "src/Shop/Till.cs:6 error Closes System.InvalidOperationException : empty < tests/TillTests.cs:20",
    ],
  ],
  [
    "Microsoft's testing platform",
    "failed Adds (12ms)\n  Assert.AreEqual failed.\n    at Shop.TillTests.Adds() in /ci/tests/TillTests.cs:12\n",
    ["tests/TillTests.cs:12 error Adds Assert.AreEqual failed."],
  ],
  [
    "Kotlin under Gradle and Maven",
    `> Task :app:compileKotlin FAILED
e: file:///ci/shop/app/src/main/kotlin/shop/Till.kt:4:16 Unresolved reference 'coins'.
w: /ci/shop/app/src/main/kotlin/shop/Till.kt: (2, 7): Never used
[ERROR] /ci/shop/app/src/main/kotlin/shop/Till.kt: (5, 1) Type mismatch
e: file:///C:/my%20shop/app/build.gradle.kts:3:1: Unresolved reference: x

FAILURE: Build failed with an exception.`,
    [
      "app/src/main/kotlin/shop/Till.kt:4:16 error Unresolved reference 'coins'.",
      "app/src/main/kotlin/shop/Till.kt:5:1 error Type mismatch",
      "app/build.gradle.kts:3:1 error Unresolved reference: x",
      "app/src/main/kotlin/shop/Till.kt:2:7 warning Never used",
    ],
  ],
  [
    "Gradle's whole traces",
    `TillTest > adds coins() FAILED
    java.lang.IllegalStateException: empty
        at app//shop.Till.close(Till.kt:4)
        at app//shop.TillTest.adds coins(TillTest.kt:9)`,
    [
      "app/src/main/kotlin/shop/Till.kt:4 error TillTest.adds coins() java.lang.IllegalStateException: empty < app/src/test/kotlin/shop/TillTest.kt:9",
    ],
  ],
  [
    "Rails' tests, and Ruby 3.4",
    `Error:
CartTest#test_totals:
NoMethodError: undefined method 'sum' for nil
    app/models/cart.rb:3:in 'Cart#total'
    test/cart_test.rb:5:in 'block in <class:CartTest>'

bin/rails test test/cart_test.rb:4

/rails/app/models/cart.rb:1:in 'Kernel#require': /rails/lib/broken.rb:2: syntax error found (SyntaxError)
> 2 | def
\tfrom /var/lib/gems/3.4.0/gems/other-1.0/test/cart_test.rb:7:in 'load'`,
    [
      "app/models/cart.rb:3 error CartTest#test_totals NoMethodError: undefined method 'sum' for nil < test/cart_test.rb:5",
      "lib/broken.rb:2 error SyntaxError: syntax error found < app/models/cart.rb:1",
    ],
  ],
  [
    "PHP's log, and a risky test",
    String.raw`[04-Jan-2026 10:00:00 UTC] PHP Fatal error:  Uncaught Error: no in /var/www/html/vendor/a/b/index.js:9
Stack trace:
#0 /var/www/html/src/Cart.php(4): total()
There was 1 risky test:

1) Shop\CartTest::testNothing
This test did not perform any assertions

/var/www/html/tests/CartTest.php:6`,
    ["site/src/Cart.php:4 error Uncaught Error: no"],
  ],
  [
    "next build",
    `Failed to compile.

./src/till.ts:2:9
Type error: Type 'string' is not assignable to type 'number'.

> 2 |   const coins: number = "a";

./src/cart.tsx:1:1
Module not found: Can't resolve './gone'

./src/cart.tsx
3:7  Error: 'a' is never reassigned.  prefer-const`,
    [
      "src/till.ts:2:9 error Type error: Type 'string' is not assignable to type 'number'.",
      "web/src/cart.tsx:1:1 error Module not found: Can't resolve './gone'",
      "web/src/cart.tsx:3:7 error prefer-const 'a' is never reassigned.",
    ],
  ],
  [
    "Vite's development server",
    `10:01:02 AM [vite] Internal server error: Failed to resolve import "./gone" from "src/till.ts".
  Plugin: vite:import-analysis
  File: /Users/ada/shop/src/till.ts:2:7
10:01:03 [vite] (client) Pre-transform error: Transform failed with 1 error:
/Users/ada/shop/src/till.ts:5:3: ERROR: Unexpected ";"`,
    [
      'src/till.ts:2:7 error Failed to resolve import "./gone" from "src/till.ts".',
      'src/till.ts:5:3 error Unexpected ";"',
    ],
  ],
  [
    "two services of Docker Compose",
    `web-1  | Traceback (most recent call last):
web-1  |   File "/app/shop/till.py", line 2, in close
api-1  |   File "/usr/src/app/manage.py", line 8, in main
web-1  |     return coins + 1
db-1   | LOG: checkpoint complete
api-1  |   File "/usr/src/app/api/views.py", line 3, in show
web-1  | NameError: name 'coins' is not defined
api-1  | KeyError: 'id'`,
    [
      "shop/till.py:2 error NameError: name 'coins' is not defined",
      "backend/api/views.py:3 error KeyError: 'id' < backend/manage.py:8",
    ],
  ],
  [
    "Firefox",
    "Uncaught (in promise) TypeError: no\n    total@http://localhost:5173/src/till.ts?t=17:2:9",
    ["src/till.ts:2:9 error TypeError: no"],
  ],
])("%s", (_, output, expected) => {
  expect(told(output)).toEqual(expected);
});

test.each([
  "http://localhost:5173/src/cart.tsx?t=1712345678",
  "https://shop.test/@fs/Users/ada/shop/web/src/cart.tsx",
  "http://127.0.0.1:3000/@fs/C:/my%20shop/web/src/cart.tsx",
  "webpack-internal:///(app-pages-browser)/./src/cart.tsx",
  "webpack://@shop/web/./src/cart.tsx?a1b2",
  "turbopack:///[project]/web/src/cart.tsx",
  "cart.tsx?t=1712345678",
])("a frame at %s is the workspace's, and one on another host is not", (address) => {
  const output = `cart.tsx:2 Uncaught TypeError: no\n    at f (https://cdn.example.com/index.js:1:1)\n    at Cart (${address}:2:9)`;
  expect(told(output)).toEqual(["web/src/cart.tsx:2:9 error TypeError: no"]);
});
