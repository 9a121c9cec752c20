// Projects that fail on purpose, and the commands whose output `npm run capture` stores in captured/.
import { TOOLCHAINS } from "./broken-toolchains.js";

const cart = `export interface Item {
  price: number;
}

export function total(items: Item[]): number {
  if (items.length === 0) throw new RangeError("the cart is empty");
  return items.reduce((sum, item) => sum - item.price, 0);
}
`;
const plainCart = cart
  .replace(/export interface[^}]*}\n\n/, "")
  .replace(/: Item\[\]|: number/g, "")
  .replace("export ", "")
  .concat("module.exports = { total };\n");
const cartTests = `describe("total", () => {
  test("adds prices", () => {
    expect(total([{ price: 2 }])).toBe(2);
  });
  test("is zero when empty", () => {
    expect(total([])).toBe(0);
  });
});
`;
const goModule = "module example.com/shop\n\ngo 1.19\n";
const crate = '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n';
const csproj =
  '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net8.0</TargetFramework><UseAppHost>false</UseAppHost></PropertyGroup></Project>\n';
/** Next needs React and TypeScript beside the project. */
const linkModules = 'ln -sfn "$(dirname "$(dirname "$(command -v next)")")" node_modules';

export const PROJECTS = {
  ...TOOLCHAINS,
  typescript: {
    files: {
      "tsconfig.json": '{ "compilerOptions": { "strict": true, "noEmit": true, "types": [] } }\n',
      "src/cart.ts": cart,
      "src/my app/main.ts": `import { type Item, total } from "../cart";

let ok: boolean = 3;
const item: Item = {};
const loose = [{ price: "2" }];
total(loose);
`,
    },
    commands: {
      tsc: ["tsc --pretty false", "tsc --pretty true"],
      "tsc-options": ["tsc --strickt"],
    },
  },
  lint: {
    files: {
      "eslint.config.js":
        'module.exports = [{ rules: { "no-undef": "error", "no-unused-vars": "warn" } }];\n',
      "biome.json": '{ "linter": { "rules": { "suspicious": { "noDebugger": "error" } } } }\n',
      "src/a.js": "const unused = 1;\ndebugger;\n  missing( );\n",
      "src/b.js": "function (\n",
    },
    commands: {
      eslint: ["eslint --no-color src", "eslint --color src"],
      biome: ["biome check --colors=off src/a.js", "biome check --colors=force src/a.js"],
    },
  },
  vitest: {
    files: {
      "src/cart.ts": cart,
      "src/cart.test.ts": `import { total } from "./cart";\n\n${cartTests}`,
      "src/broken.test.ts": 'import "./gone";\n',
    },
    commands: { vitest: ["NO_COLOR=1 vitest run --globals", "FORCE_COLOR=1 vitest run --globals"] },
  },
  node: {
    files: {
      "package.json": "{}\n",
      "src/cart.js": plainCart,
      "src/cart.test.js": `const { total } = require("./cart");\n\n${cartTests}`,
      "src/broken.test.js": 'require("./gone");\n',
      "src/main.mjs": 'import { total } from "./cart.js";\n\nconsole.log(total([]));\n',
      "src/syntax.js": "const a = 1;\nconst b = ;\n",
      "src/checks.js": `const { total } = require("./cart");

require("node:test")("adds prices", () => {
  require("node:assert").strictEqual(total([{ price: 2 }]), 2);
});
`,
    },
    commands: {
      jest: ["jest -i --no-colors", "FORCE_COLOR=1 jest -i --colors"],
      node: ["node src/main.mjs", "FORCE_COLOR=1 node src/main.mjs"],
      "node-syntax": ["node src/syntax.js"],
      "node-test": ["node --test src/checks.js"],
    },
  },
  python: {
    files: {
      "shop/__init__.py": "",
      "shop/cart.py": `import os


def total(prices: list[int]) -> int:
    if not prices:
        raise ValueError("the cart is empty")
    return -sum(prices)


def label() -> str:
    return total(["2"]) + missing
`,
      "main.py": `from shop.cart import total

try:
    total([])
except ValueError as error:
    raise RuntimeError("cannot check out") from error
`,
      "syntax.py": "def broken(:\n    pass\n",
      "tests/test_cart.py": `from shop.cart import total


def test_adds_prices():
    assert total([2]) == 2


class TestEmpty:
    def test_is_zero(self):
        assert total([]) == 0
`,
      "broken/test_import.py": "import gone\n",
    },
    commands: {
      python: ["python main.py"],
      "python-syntax": ["python syntax.py"],
      pytest: ["python -m pytest --color=no tests", "python -m pytest --color=yes tests"],
      "pytest-short": ["python -m pytest -q --tb=short tests"],
      "pytest-summary": ["python -m pytest -q --tb=no tests"],
      "pytest-collect": ["python -m pytest broken"],
      mypy: ["mypy shop", "MYPY_FORCE_COLOR=1 TERM=xterm mypy --pretty --show-column-numbers shop"],
      ruff: ["ruff check --select F shop", "FORCE_COLOR=1 ruff check --select F shop"],
      "ruff-concise": ["ruff check --select F --output-format concise shop syntax.py"],
    },
  },
  go: {
    files: {
      "go.mod": goModule,
      "broken/broken.go": 'package broken\n\nfunc Label() int {\n\tprintln(missing)\n\treturn "two"\n}\n',
      "vetted/vetted.go":
        'package vetted\n\nimport "fmt"\n\nfunc Show() {\n\tfmt.Printf("%d\\n", "two")\n}\n',
      "cart/cart.go": "package cart\n\nfunc Total(prices []int) int {\n\treturn -prices[0]\n}\n",
      "order/cart_test.go": "package order\n",
      "cart/cart_test.go": `package cart

import "testing"

func TestPasses(t *testing.T) {
	t.Log("all is well")
}

func TestAdds(t *testing.T) {
	t.Run("one", func(t *testing.T) {
		t.Errorf("got %d, want 2", Total([]int{2}))
	})
}

func TestEmpty(t *testing.T) {
	Total(nil)
}
`,
    },
    commands: {
      "go-build": ["go build ./broken"],
      "go-vet": ["go vet ./vetted ./broken"],
      "go-test": ["go test ./cart"],
      "go-test-verbose": ["go test -v ./cart"],
    },
  },
  rust: {
    files: {
      "Cargo.toml": crate,
      "src/lib.rs": `pub fn total(prices: &[i32]) -> i32 {
    let unused = 1;
    -prices[0]
}

#[test]
fn adds_prices() {
    assert_eq!(total(&[2]), 2);
}
`,
      "examples/broken.rs": 'fn main() {\n    shop::total("two");\n    missing();\n}\n',
    },
    commands: {
      cargo: ["cargo build --color never --example broken", "cargo build --color always --example broken"],
      "cargo-test": ["RUST_BACKTRACE=1 cargo test --lib"],
    },
  },
  java: {
    files: {
      "src/shop/Cart.java": `package shop;

public class Cart {
    static int total(int[] prices) {
        return prices[0];
    }

    public static void main(String[] args) {
        total(new int[0]);
    }
}
`,
      "src/shop/Broken.java": `package shop;

class Broken {
    int count = Cart.total("two");
    int other = missing();
}
`,
    },
    commands: {
      javac: ["javac -d out src/shop/Cart.java src/shop/Broken.java"],
      java: ["javac -d out src/shop/Cart.java && java -cp out shop.Cart"],
    },
  },
  c: {
    files: {
      "cart.h": "int total(int count);\n",
      "main.c":
        '#include "cart.h"\n\nint main(void) {\n    int unused;\n    return total(1, 2) + missing;\n}\n',
      "unlinked.c": '#include "cart.h"\n\nint main(void) {\n    return total(1);\n}\n',
    },
    commands: {
      gcc: ["gcc -Wall -c main.c", "gcc -Wall -fdiagnostics-color=always -c main.c"],
      "gcc-link": ["gcc -g unlinked.c"],
    },
  },
  dotnet: {
    files: {
      "Shop/Shop.csproj": csproj,
      "Shop/Till.cs":
        'class Till\n{\n    static int Main()\n    {\n        int unused;\n        int count = "two";\n        return coins + count;\n    }\n}\n',
      "Run/Run.csproj": csproj,
      "Run/Cart.cs":
        "class Cart\n{\n    static int Total(int[] prices) => prices[0];\n\n    static int Main()\n    {\n        return Total(new int[0]);\n    }\n}\n",
    },
    commands: {
      "dotnet-build": ["dotnet build Shop --disable-build-servers"],
      "dotnet-run": ["dotnet run --project Run --disable-build-servers"],
    },
  },
  kotlin: {
    files: {
      "src/shop/Till.kt":
        'package shop\n\nfun close(): Int {\n    val count: Int = "two"\n    return coins + count\n}\n',
    },
    commands: { kotlinc: ["kotlinc src -d out"] },
  },
  gradle: {
    files: {
      "settings.gradle": 'rootProject.name = "shop"\n',
      "build.gradle":
        'plugins { id "java" }\nrepositories { mavenLocal(); mavenCentral() }\ndependencies { testImplementation "junit:junit:4.13.2" }\n',
      "src/main/java/shop/Cart.java":
        "package shop;\n\nclass Cart {\n    static int total(int... prices) {\n        return -prices[0];\n    }\n}\n",
      "src/test/java/shop/CartTest.java": `package shop;

public class CartTest {
    @org.junit.Test public void addsPrices() {
        org.junit.Assert.assertEquals(2, Cart.total(2));
    }
    @org.junit.Test public void isZeroWhenEmpty() {
        org.junit.Assert.assertEquals(0, Cart.total());
    }
}
`,
      "tools/settings.gradle": "\n",
      "tools/build.gradle": 'plugins { id "java" }\n\nrepositoris { mavenCentral() }\n',
    },
    commands: {
      "gradle-test": ["gradle --no-daemon --offline test"],
      "gradle-script": ["gradle --no-daemon --offline -p tools build"],
    },
  },
  ruby: {
    files: {
      "lib/cart.rb":
        'def total(prices)\n  raise ArgumentError, "the cart is empty" if prices.empty?\n  -prices.sum\nend\n',
      "main.rb": 'require_relative "lib/cart"\n\ntotal([])\n',
      "syntax.rb": "def total(\n  1 +* 2\nend\n",
      "spec/cart_spec.rb": `require "cart"

RSpec.describe "total" do
  it "adds prices" do
    expect(total([2])).to eq(2)
  end
  it "is zero when empty" do
    expect(total([])).to eq(0)
  end
  it "has a discount" do
    pending
    raise "later"
  end
end
`,
      "broken/load_spec.rb": 'require "cart"\nRSpec.describe Missing do\nend\n',
      "test/cart_test.rb": `require "minitest/autorun"
require "cart"

class CartTest < Minitest::Test
  def test_adds_prices
    assert_equal 2, total([2])
  end

  def test_is_zero_when_empty
    assert_equal 0, total([])
  end
end
`,
    },
    commands: {
      ruby: ["ruby main.rb"],
      "ruby-syntax": ["ruby syntax.rb"],
      rspec: ["rspec", "rspec --force-color"],
      "rspec-load": ["rspec broken/load_spec.rb"],
      minitest: ["ruby -Ilib test/cart_test.rb --seed 2"],
    },
  },
  php: {
    files: {
      "src/cart.php": `<?php
function total(array $prices): int {
    if (!$prices) throw new RangeException("the cart is empty");
    return -array_sum($prices);
}
`,
      "main.php": '<?php\nrequire "src/cart.php";\necho $missing;\ntotal([]);\n',
      "syntax.php": "<?php\nfunction total( {\n",
      "tests/CartTest.php": `<?php
require "src/cart.php";

class CartTest extends PHPUnit\\Framework\\TestCase {
    public function testAddsPrices() {
        $this->assertSame(2, total([2]));
    }
    public function testIsZeroWhenEmpty() {
        $this->assertSame(0, total([]));
    }
}
`,
    },
    commands: {
      php: ["php -d display_errors=1 main.php"],
      "php-syntax": ["php syntax.php"],
      phpunit: ["phpunit tests", "phpunit --colors=always tests"],
    },
  },
  bundlers: {
    files: {
      "index.html": '<script type="module" src="/src/main.js"></script>\n',
      "src/main.js": 'import { total } from "./cart.ts";\nimport "./gone.js";\ntotal([]);\n',
      "src/cart.ts": "export function total(items: number[]) {\n  return items.length +;\n}\n",
      "shop/index.html": '<script type="module" src="/main.js"></script>\n',
      "shop/main.js": 'import { missing } from "./lib.js";\nmissing();\n',
      "shop/lib.js": "export const one = 1;\n",
    },
    commands: {
      esbuild: ["esbuild --bundle src/main.js", "esbuild --color=true --bundle src/main.js"],
      vite: ["NO_COLOR=1 vite build"],
      vite6: ["NO_COLOR=1 npx --yes vite@6 build"],
      "vite6-export": ["NO_COLOR=1 npx --yes vite@6 build shop"],
      "vite-export": ["NO_COLOR=1 vite build shop"],
    },
  },
  next: {
    files: {
      "package.json": "{}\n",
      "typed/pages/index.tsx":
        'export default function Home() {\n  const coins: number = "a";\n  return <p>{coins}</p>;\n}\n',
      "broken/pages/index.js": 'import "./gone";\nexport default function Home() {\n  return null;\n}\n',
      "broken/pages/till.js": "export default function Till() {\n  return 1 +;\n}\n",
    },
    commands: {
      "next-types": [`${linkModules} && next build typed`],
      "next-compile": [`${linkModules} && next build broken`],
    },
  },
  pyright: {
    files: {
      "shop/till.py": 'import yaml_gone\n\n\ndef close() -> int:\n    coins == 1\n    return "two"\n',
    },
    commands: { pyright: ["pyright shop"] },
  },
};
