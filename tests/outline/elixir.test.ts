import { expect, test } from "vitest";
import { outline, repeat } from "./helpers.js";

const SHOP = `
    defmodule Shop.Cart do
      @behaviour Priced
      @moduledoc """
      A cart.
      """
      @limit 5
      defstruct [:id, items: []]
      @typedoc "One cart."
      @type t :: %__MODULE__{}
      @typep key :: atom
      @callback price(t) :: integer
      @doc ~S"Adds."

      @spec add(t, Item.t()) :: t
      def add(cart, item) when is_map(item), do: cart
      @doc false
      def empty do
        if a and b, do: 1
      end
      defp drop(default \\\\ 1), do: default
      defmacro __using__(_) do
        quote do
          def injected, do: 1
        end
      end
      defguardp is_big(n) when n > 9
      defdelegate size(cart), to: Enum, as: :count
      def a <> b, do: a
      defmodule Line.Tax do
      end
    end
    defprotocol Priced do
      def price(thing)
    end
    defimpl Priced, for: Shop.Cart do
      def price(_), do: 0
    end`;

test("lists every form of definition", async () => {
  expect((await outline("a.ex", SHOP)).map).toEqual([
    "module Shop.Cart: defmodule Shop.Cart",
    "  variable Shop.Cart.limit: @limit 5",
    "  property Shop.Cart.id: defstruct [:id, items: []]",
    "  property Shop.Cart.items: defstruct [:id, items: []]",
    "  type Shop.Cart.t: @type t :: %__MODULE__{}",
    "  type Shop.Cart.key: @typep key :: atom",
    "  function Shop.Cart.price: @callback price(t) :: integer",
    "  function Shop.Cart.add: @spec add(t, Item.t()) :: t def add(cart, item) when is_map(item)",
    "  function Shop.Cart.empty: def empty",
    "  function Shop.Cart.drop: defp drop(default \\\\ 1)",
    "  macro Shop.Cart.__using__: defmacro __using__(_)",
    "  macro Shop.Cart.is_big: defguardp is_big(n) when n > 9",
    "  function Shop.Cart.size: defdelegate size(cart), to: Enum, as: :count",
    "  function Shop.Cart.<>: def a <> b",
    "  module Shop.Cart.Line.Tax: defmodule Line.Tax",
    "interface Priced: defprotocol Priced",
    "  method Priced.price: def price(thing)",
    "block Shop.Cart: defimpl Priced, for: Shop.Cart",
    "  method Shop.Cart.price: def price(_)",
  ]);
});

test("reads privacy, docs, types and behaviours", async () => {
  const { symbols, symbol, exports } = await outline("a.ex", SHOP);
  expect(symbols.filter((each) => !each.exported).map(({ name }) => name)).toEqual([
    "limit",
    "key",
    "drop",
    "is_big",
  ]);
  expect(exports.map(({ name }) => name)).toEqual(["Shop.Cart", "Priced"]);
  expect(symbols[0]).toMatchObject({ name: "Cart", parent: "Shop", doc: "A cart.", implements: ["Priced"] });
  expect(symbol("Shop.Cart.t").doc).toBe("One cart.");
  expect(symbol("Shop.Cart.add")).toMatchObject({ doc: "Adds.", docLine: 12, line: 14, type: "t" });
  expect(symbol("Shop.Cart.empty")).toMatchObject({ complexity: 3 });
  expect(symbol("Shop.Cart.empty").doc).toBeUndefined();
  expect(symbols.at(-2).implements).toEqual(["Priced"]);
});

test("the clauses of one name and arity are one function", async () => {
  const { symbols, mentions } = await outline(
    "a.ex",
    `
    defmodule A do
      def f(x, y \\\\ 1)
      def f(0, _), do: 0
      # The rest.
      @impl true
      def f(n, _) when n > 0, do: 1
      def f(x, y, z), do: 2
      defmodule B do
        def g(1), do: 1
      end
      def g(2), do: 2
    end`,
  );
  expect(symbols.slice(1).map((s) => [s.signature, s.line, s.endLine, s.complexity])).toEqual([
    ["def f(x, y \\\\ 1)", 2, 6, 2],
    ["def f(x, y, z)", 7, 7, 1],
    ["defmodule B", 8, 10, 1],
    ["def g(1)", 9, 9, 1],
    ["def g(2)", 11, 11, 1],
  ]);
  expect(mentions).toEqual([]);
  const many = await outline(
    "a.ex",
    repeat(3000, (n) => `def f(${n}), do: 1\n`),
  );
  expect(many.symbols).toMatchObject([{ endLine: 3000, complexity: 3000 }]);
});

test("reads imports", async () => {
  const { imported } = await outline(
    "a.exs",
    `
    alias A.B.{C, D.E}
    alias A.F, as: G
    import A.H
    import A.I, only: [f: 1, f: 2, g: 0]
    use A.J, as: :x
    require Logger`,
  );
  expect(imported).toEqual(["A.B, C", "A.B.D, E", "A, F as G", "A.H, *", "A.I, f, g", "A.J, *", "Logger"]);
});

test("mentions calls, captures, modules and attributes, but no variable or key", async () => {
  const { mentions } = await outline(
    "a.ex",
    `
    def run(%Cart{items: items} = cart, [head | _]) do
      total = items |> tidy |> Enum.map(&price/1)
      log "sum #{sum(total / head)}", level: @level
      __MODULE__.valid?(cart.owner, :ets.info(:a))
    end`,
  );
  expect(mentions).toEqual([
    "use Cart",
    "call tidy",
    "use Enum",
    "call Enum.map",
    "use price",
    "call log",
    "call sum",
    "use level",
    "call this.valid?",
  ]);
});

test("writes its map as Elixir", async () => {
  const { text } = await outline(
    "a.ex",
    `
    defmodule A do
      @impl true
      @spec f(t) :: t
      def f(default \\\\ 1), do: 1
      @spec g(t) ::
        t
      def g(x), do: x
    end`,
  );
  expect(text).toBe(
    "1| defmodule A do\n2|   @impl true; @spec f(t) :: t; def f(default \\\\ 1)\n5|   def g(x)\n8| end\n",
  );
});

// Wrong on purpose: a type without brackets reads as a variable.
test("misses the use of a local type", async () => {
  expect((await outline("a.ex", "@type all :: [one]")).mentions).toEqual([]);
});
