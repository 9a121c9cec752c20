import { expect, test } from "vitest";
import { outline } from "./helpers.js";

test("lists a class's members under their labels, with templates, operators and overloads", async () => {
  const { text, symbol, problem } = await outline(
    "cart.hpp",
    `
    /// Holds items.
    template <typename T, int N = 3>
    class API Cart final : public Base<T>, private io::Sink {
     public:
      using Items = std::vector<T>;
      explicit Cart(int n = 0) : n_(n), m_{1} {}
      Cart(const Cart&) = delete;
      virtual ~Cart();
      [[nodiscard]] virtual Item* add(const Item& item) const override = 0;
      template <class U> LIB_CONSTEXPR auto get(U u) -> Item { return u; }
      bool operator ()(int) const;
      explicit operator bool() const;
      friend class Shop;
      friend bool operator==(Cart a, Cart b) { return true; }
     private:
      enum class Mode : uint8_t { A };
      int n_ GUARDED_BY(mu_) = 0;
    };`,
  );
  expect(text.split("\n")).toEqual([
    "2| template <typename T, int N = 3> class API Cart final : public Base<T>, private io::Sink {",
    "4|   public:",
    "5|     using Items = std::vector<T>;",
    "6|     explicit Cart(int n = 0);",
    "7|     Cart(const Cart&) = delete;",
    "8|     virtual ~Cart();",
    "9|     [[nodiscard]] virtual Item* add(const Item& item) const override = 0;",
    "10|     template <class U> LIB_CONSTEXPR auto get(U u) -> Item;",
    "11|     bool operator ()(int) const;",
    "12|     explicit operator bool() const;",
    "14|     friend bool operator==(Cart a, Cart b);",
    "15|   private:",
    "16|     enum class Mode : uint8_t {",
    "16|       A,",
    "16|     };",
    "17|     int n_ GUARDED_BY(mu_) = 0;",
    "18| };",
    "",
  ]);
  expect(symbol("Cart")).toMatchObject({ doc: "Holds items.", extends: ["Base<T>", "io::Sink"] });
  expect(symbol("Cart.get")).toMatchObject({ kind: "method", type: "Item" });
  for (const name of ["Cart", "~Cart", "operator()", "operator bool"])
    expect(symbol(`Cart.${name}`).kind).toBe("method");
  expect(problem).toBeUndefined();
});

test("a definition outside its class has the same parent as one inside", async () => {
  const { map } = await outline(
    "cart.cc",
    `
    void Cart::add(Item item) {}
    namespace shop::v1 {
    template <typename T> T& Box<T>::operator[](int at) { return items[at]; }
    Cart::Cart() : n_(0) {}
    Cart::~Cart() = default;
    int shop::v1::Cart::count = 0;
    struct Cart::Impl { int q; };
    }`,
  );
  expect(map).toEqual([
    "method Cart.add: void Cart::add(Item item)",
    "module shop.v1: namespace shop::v1",
    "  method shop.v1.Box.operator[]: template <typename T> T& Box<T>::operator[](int at)",
    "  method shop.v1.Cart.Cart: Cart::Cart()",
    "  method shop.v1.Cart.~Cart: Cart::~Cart() = default",
    "  property shop.v1.Cart.count: int shop::v1::Cart::count = 0",
    "  class shop.v1.Cart.Impl: struct Cart::Impl",
    "    property shop.v1.Cart.Impl.q: int q",
  ]);
});

test("lists the other forms of declaration, among macros that stand alone", async () => {
  const { map, problem } = await outline(
    "a.cpp",
    `
    LIB_NAMESPACE_BEGIN
    template <> struct hash<Cart> {};
    template <typename T> concept Small = sizeof(T) < 4;
    template <typename T> requires Small<T> void keep(T t) = delete;
    namespace fs = std::filesystem;
    using namespace std;
    template class Box<int>;
    static_assert(sizeof(int) == 4, "size");
    Timer timer(10);
    auto twice = [](int x) { int y = x; return 2 * y; };
    void (Cart::*member)(int);
    extern "C" int one(void);
    extern "C" { int two(void); }
    TEST(Cart, Adds) { struct Local { void f() {} }; }
    void guarded() try {} catch (...) {}
    BENCHMARK(run)->Range(1, 8);
    LIB_NAMESPACE_END`,
  );
  expect(map).toEqual([
    "class hash: template <> struct hash<Cart>",
    "type Small: template <typename T> concept Small = sizeof(T) < 4",
    "function keep: template <typename T> requires Small<T> void keep(T t) = delete",
    "type fs: namespace fs = std::filesystem",
    "variable timer: Timer timer(10)",
    "variable twice: auto twice = [](int x) {…}",
    "variable member: void (Cart::*member)(int)",
    'function one: extern "C" int one(void)',
    "function two: int two(void)",
    "function TEST(Cart, Adds): TEST(Cart, Adds)",
    "function guarded: void guarded() try",
  ]);
  expect(problem).toBeUndefined();
});

test("private members, static functions and unnamed namespaces are not exported", async () => {
  const { symbols } = await outline(
    "a.cpp",
    `
    namespace n {
    class A { int a; public: static int b; protected: A(); private: ~A(); struct In { public: int c; }; };
    template <class T> struct B { int d; };
    static void e();
    namespace { void f(); struct C { int g; }; }
    void h();
    }`,
  );
  const exported = symbols.filter(({ kind, exported }) => exported && kind !== "block");
  expect(exported.map(({ name }) => name)).toEqual(["n", "A", "b", "A", "B", "d", "h"]);
});

test("mentions follow locals to their types, through smart pointers, loops and lambdas", async () => {
  const { mentions, symbol } = await outline(
    "a.cpp",
    `
    struct Cart : Base {};
    template <typename T> void Cart::clear(const T& all, T&&... rest) {
      if (auto found = find(rest...)) found->drop();
      auto store = std::make_unique<Store>();
      store->open(R"(raw words)");
      this->add(static_cast<T&&>(all));
      for (Item& item : all) item.price();
      for (auto& [key, value] : all) key = value;
      run([&](Order order) { if (order.paid()) return; });
      Timer timer(1);
      try { timer.stop(); } catch (const Error& error) { error.what(); }
    }`,
  );
  expect(mentions).toEqual([
    "extends Base",
    "use Cart",
    "call find",
    "call find.drop",
    "use std",
    "call std.make_unique",
    "use Store",
    "call Store.open",
    "call this.add",
    "use Item",
    "call Item.price",
    "call run",
    "use Order",
    "call Order.paid",
    "use Timer",
    "call Timer.stop",
    "use Error",
    "call Error.what",
  ]);
  expect(symbol("Cart.clear").complexity).toBe(6);
});

// Wrong on purpose: one file cannot tell a namespace from a class, or a variable from a type.
test("takes `io::open` for a method, and a variable made from another for a function", async () => {
  const { map } = await outline("a.cpp", "void io::open() {}\nTimer timer(limit);\n");
  expect(map).toEqual(["method io.open: void io::open()", "function timer: Timer timer(limit)"]);
});
