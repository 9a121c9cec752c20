// Projects that fail on purpose, and the commands whose output `npm run capture` stores in captured/.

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

export const PROJECTS = {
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
};
