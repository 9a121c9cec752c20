import { expect, test } from "vitest";
import { outline } from "./helpers.js";

const SHOP = `
    <?php
    namespace App\\Shop;
    const LIMIT = 5;
    define('MODE', 'live');
    /** A cart. */
    #[Entity]
    final class Cart extends \\Lib\\Base implements Countable {
      use Logs;
      private static ?Item $first = null, $last;
      public private(set) int $size = 0;
      const RATES = ['aaaaaaaaaaaaaaaaaaaa', 'bbbbbbbbbbbbbbbbbbbb', 'cccccccccccccccccccc'];
      public function __construct(private readonly Store $store) {}
      protected function items(): iterable { if ($this->size && $a) yield 1; }
      private function drop() { function inner() {} }
    }
    trait Logs { abstract function log(string ...$lines): void; }
    enum Size: int { case Small = 1; }
    if (!function_exists('helper')) { function helper() {} }
    $local = new class { function hidden() {} };`;

test("lists every form of definition", async () => {
  expect((await outline("a.php", SHOP)).map).toEqual([
    "variable LIMIT: const LIMIT = 5",
    "variable MODE: define('MODE', 'live')",
    "class Cart: #[Entity] final class Cart extends \\Lib\\Base implements Countable",
    "  property Cart.first: private static ?Item $first = null, $last",
    "  property Cart.last: private static ?Item $first = null, $last",
    "  property Cart.size: public private(set) int $size = 0",
    "  property Cart.RATES: const RATES = …",
    "  method Cart.__construct: public function __construct(private readonly Store $store)",
    "  method Cart.items: protected function items(): iterable",
    "  method Cart.drop: private function drop()",
    "interface Logs: trait Logs",
    "  method Logs.log: abstract function log(string ...$lines): void",
    "enum Size: enum Size: int",
    "  property Size.Small: case Small = 1",
    "function helper: function helper()",
  ]);
});

test("all but private members are exported, and have their traits", async () => {
  const { names, exported, symbol, namespace } = await outline("a.php", SHOP);
  expect(names.filter((name) => !exported.includes(name))).toEqual(["Cart.first", "Cart.last", "Cart.drop"]);
  expect(namespace).toBe("App\\Shop");
  expect(symbol("Cart")).toMatchObject({
    doc: "A cart.",
    extends: ["\\Lib\\Base"],
    implements: ["Countable", "Logs"],
  });
  expect(symbol("Cart.items")).toMatchObject({ type: "iterable", generator: true, complexity: 3 });
  expect(symbol("Cart.last").type).toBe("?Item");
});

test("reads imports", async () => {
  const { imported } = await outline(
    "a.php",
    `
    <?php
    use A\\B\\C as D, Closure;
    use A\\{E, F, G\\H};
    use function \\A\\f;
    require_once __DIR__ . '/../boot.php';
    include(dirname(__DIR__) . "/x.php");
    require 'lib/y.php';
    require "$root/z.php";`,
  );
  expect(imported).toEqual([
    "A\\B, C as D",
    ", Closure",
    "A, E, F",
    "A\\G, H",
    "A, f",
    "../boot.php, *",
    "../x.php, *",
    "lib/y.php, *",
  ]);
});

test("a variable hides no function, and a promoted property has its type", async () => {
  const { mentions } = await outline(
    "a.php",
    `
    <p>markup</p><?php
    class Shop extends Base {
      function __construct(private Store $store) {}
      function sell(?Item $item): void {
        $count = count($item?->parts(), mode: 'all');
        $this->store->save("sold {$item->name} $count");
        $cart = new Cart;
        $cart->add(Tax::class, self::$rate);
        parent::sell();
      }
    }`,
  );
  expect(mentions).toEqual([
    "extends Base",
    "use Store",
    "use Item",
    "call count",
    "call Item.parts",
    "use this.store",
    "call Store.save",
    "use Item.name",
    "call Cart",
    "call Cart.add",
    "use Tax",
    "use this.rate",
    "call super.sell",
  ]);
});

test("writes its map as PHP", async () => {
  const { text } = await outline("a.php", "<?php\nenum E {\n case A;\n function f() {}\n}");
  expect(text).toBe("2| enum E {\n3|   case A;\n4|   function f();\n5| }\n");
});

// Wrong on purpose: an outline has one namespace.
test("puts a whole file in its first namespace", async () => {
  const { namespace, names } = await outline(
    "a.php",
    "<?php namespace A { class X {} } namespace B { class Y {} }",
  );
  expect([namespace, names]).toEqual(["A", ["X", "Y"]]);
});
