import { expect, test } from "vitest";
import { outline, repeat } from "./helpers.js";

const mentionsOf = async (path, text) => (await outline(path, text)).mentions;

test("puts what a local variable holds in its place", async () => {
  const text = `
    function checkout(user: User, raw) {
      const cart = await loadCart<Item>(user.id);
      cart.items[0]?.price();
      raw.parse();
    }`;
  expect(await mentionsOf("a.ts", text)).toEqual([
    "use User",
    "call loadCart",
    "use Item",
    "use User.id",
    "use loadCart.items",
    "call loadCart.items.price",
    "call ?.parse",
  ]);
});

test("leaves out comments, strings, keys, labels and names that a local hides", async () => {
  const text = `
    // charge()
    const table = { charge: "charge()", refund, [key]: \`charge \${total}\` };
    function run(charge, { fee }) { outer: for (const tax of taxes) charge(fee, tax, ...rest); }`;
  expect(await mentionsOf("a.js", text)).toEqual([
    "use refund",
    "use key",
    "use total",
    "use taxes",
    "use rest",
  ]);
});

test("knows the fields that a constructor declares", async () => {
  const script = "class Shop { constructor(private store: Store) {}\n sell() { this.store.save(); } }";
  expect(await mentionsOf("a.ts", script)).toContain("call Store.save");
  const python = `
    class Shop(Base):
        def __init__(self, store: Store):
            self.store = store
        def sell(self):
            self.store.save(force=True)
            super().sell()`;
  expect(await mentionsOf("a.py", python)).toEqual(
    expect.arrayContaining(["extends Base", "call Store.save", "call super.sell"]),
  );
});

test("a destructured name is a member of what it is taken from", async () => {
  const text = "function Row({ cart }: Props) { const { items } = cart;\n items.clear(); }";
  expect(await mentionsOf("a.ts", text)).toEqual([
    "use Props.cart",
    "use Props",
    "use Props.cart.items",
    "call Props.cart.items.clear",
  ]);
});

test("a tag calls its component, and an attribute names nothing", async () => {
  const text = "const Page = () => <div title={heading}><Card size='s'>Card text</Card></div>;";
  expect(await mentionsOf("a.tsx", text)).toEqual(["use heading", "call Card"]);
});

test("in Go a variable is in scope only after its declaration", async () => {
  const text = `
    package shop
    func (s *Shop) Sell(items map[Key]*Item) {
      cart, err := cart(s.db)
      for _, item := range items { cart.Add(item.Price, Line{Total: err}) }
    }`;
  expect(await mentionsOf("a.go", text)).toEqual([
    "use Shop",
    "use Key",
    "use Item",
    "call cart",
    "use Shop.db",
    "call cart.Add",
    "use Item.Price",
    "use Line",
    "use Line.Total",
  ]);
});

test("follows Rust's paths and Java's declared types", async () => {
  const rust = "fn run(db: &mut Db) { let cart = Cart::open(db)?.unwrap(); cart.add::<u8>(); log!(0..END); }";
  expect(await mentionsOf("a.rs", rust)).toEqual(
    expect.arrayContaining(["call Cart.open", "call Cart.open.add", "call log", "use END"]),
  );
  const java = "class A extends B implements C { void run() { Cart cart = make(); cart.add(Tax::rate); } }";
  expect(await mentionsOf("A.java", java)).toEqual([
    "extends B",
    "implements C",
    "use Cart",
    "call make",
    "call Cart.add",
    "use Tax",
    "use Tax.rate",
  ]);
});

test("records async, generators, types and supertypes, but not those of inner functions", async () => {
  const { symbol } = await outline(
    "a.ts",
    `
    class Cart<T> extends Base<T> implements Sized, pay.Payable { size: number = 0; async *lines(): Lines {} }
    const load = async () => {};
    function plain() { return async function* () {}; }`,
  );
  expect(symbol("Cart")).toMatchObject({ extends: ["Base"], implements: ["Sized", "pay.Payable"] });
  expect(symbol("Cart.size").type).toBe("number");
  expect(symbol("Cart.lines")).toMatchObject({ async: true, generator: true, type: "Lines" });
  expect([symbol("load").async, symbol("plain").async, symbol("plain").generator]).toEqual([
    true,
    undefined,
    undefined,
  ]);
  const python = await outline("a.py", "def a():\n  yield 1\ndef b():\n  def c():\n    yield 1\n");
  expect(python.symbols.map((each) => each.generator)).toEqual([true, undefined]);
});

test("long chains and circular variables end", async () => {
  const { uses } = await outline("a.js", `start${repeat(5000, (index) => `\n.step${index}()`)};`);
  expect(uses.terms).toHaveLength(5001);
  expect(await mentionsOf("a.js", "function f() { a.x(); var a = b.y, b = a.z; }")).toHaveLength(3);
});
