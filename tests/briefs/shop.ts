import { repository } from "../support/workspace.js";

const filler = (count, name) =>
  Array.from({ length: count }, (_, at) => `  const ${name}${at} = ${at};\n`).join("");

export const CART = `export interface Item {
  price: number;
}

/** Sums up. */
export function cartTotal(items: Item[]): number {
${filler(8, "before")}  const sum = items.reduce((all, item) => all + item.price, 0);
${filler(8, "after")}  return roundPrice(sum);
}

function roundPrice(price: number): number {
  return Math.round(price);
}

export function emptyCart(): Item[] {
  return [];
}

export function longReport(): void {
${filler(200, "row")}}
`;

export function shop() {
  return repository().commit(
    {
      "src/cart.ts": CART,
      "src/checkout.ts": `import { cartTotal, emptyCart } from "./cart";

export function checkOut(coupon: string): number {
  const bodyOfCaller = coupon;
  return cartTotal(emptyCart());
}
`,
      "src/upload.ts": "export function retryUpload(attempts: number) {\n  return attempts - 1;\n}\n",
      "tests/sums.test.ts": `import { cartTotal } from "../src/cart";

test("adds prices", () => {
  const total = cartTotal([{ price: 2 }]);
  expect(total).toBe(2);
});

${"// Nothing.\n".repeat(20)}test("is unrelated", () => {
  expect(1).toBe(1);
});
`,
      "docs/pricing.md": "# Pricing\n\nCall cartTotal for the sum.\n",
      "docs/start.md": "Begin with emptyCart.\n",
      "CHANGELOG.md": "Added cartTotal.\n",
      "AGENTS.md": "Prices are whole cents.\n",
    },
    "Open the shop",
  );
}
