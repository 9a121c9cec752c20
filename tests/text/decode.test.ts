import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { decodeAs, decodeText } from "../../src/text/decode.js";

const source = (comment) => `// ${comment}\nfunction stock() {\n  return 1;\n}\n`;
const noise = createHash("shake256", { outputLength: 4000 }).digest();

test.each(["utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be"])(
  "reads %s with a mark and CRLF",
  (encoding) => {
    const text = source("在庫 🚀");
    const bytes = iconv.encode(text.replaceAll("\n", "\r\n"), encoding, { addBOM: true });
    expect(decodeText(bytes)).toEqual({ text, encoding });
  },
);

test.each([
  ["utf-8", "在庫 🚀"],
  ["utf-16le", "在庫"],
  ["utf-16be", "在庫"],
  ["shift_jis", "在庫"],
  ["shift_jis", "ユーザーIDを表示します。"],
  ["euc-jp", "在庫を確認する"],
  ["gb18030", "计算订单运费"],
  ["big5", "計算訂單運費"],
  ["euc-kr", "주문 배송비를 계산한다"],
  ["windows-1251", "расчёт цены"],
  ["koi8-r", "расчёт цены заказа с учётом скидки"],
  ["windows-1252", "café"],
  ["windows-1252", "Größe der “Übergabe” – 5 €, 2 m³"],
  ["windows-1250", "Oblicz całkowitą wartość zamówienia"],
  ["windows-1250", "Příliš žluťoučký kůň"],
  ["koi8-r", "coding: koi8-r цена"],
])("recognises %s without a mark: %s", (encoding, comment) => {
  const text = source(comment);
  const bytes = iconv.encode(text, encoding);
  expect(decodeText(bytes)).toEqual({ text, encoding });
  expect(decodeAs(bytes, encoding)).toBe(text);
});

test("recognises a legacy encoding late in a large file", () => {
  const text = `${"x = 1; ".repeat(20_000)}${"// 注文の送料を計算します。 ".repeat(20_000)}`;
  expect(decodeText(iconv.encode(text, "shift_jis"))?.encoding).toBe("shift_jis");
});

// Wrong on purpose: two characters are valid in several encodings.
test("takes one Chinese word for Korean", () => {
  expect(decodeText(iconv.encode(source("库存"), "gbk"))?.encoding).toBe("euc-kr");
});

test("one damaged byte does not garble UTF-8", () => {
  const bytes = Buffer.concat([Buffer.from("расчёт цены"), Buffer.from([0xff])]);
  expect(decodeText(bytes)).toEqual({ text: "расчёт цены\ufffd", encoding: "utf-8" });
});

test.each([
  ["", ""],
  ["a\r\nb\nc", "a\nb\nc"],
  ["a\rb\r", "a\nb\n"],
  ["a\rb\n", "a\rb\n"],
])("reads the line ends of %j", (saved, text) => {
  expect(decodeText(Buffer.from(saved))?.text).toBe(text);
});

test.each([
  ["an archive", gzipSync(source("a"))],
  ["zeros", Buffer.alloc(100)],
  ["small 16-bit numbers", Buffer.from(Uint16Array.from([1, 2, 3, 4, 5, 6]).buffer)],
  ["noise without a zero", Buffer.from(noise.filter((byte) => byte > 0))],
  ["noise that starts like a mark", Buffer.concat([Buffer.from([0xff, 0xfe]), noise])],
])("treats %s as binary", (_name, bytes) => {
  expect(decodeText(bytes)).toBeUndefined();
});

test("any bytes give well-formed text or nothing", () => {
  const marks = fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xff, 0xfe, 0, 0], [0xef, 0xbb, 0xbf]);
  const property = fc.property(marks, fc.uint8Array({ maxLength: 40 }), (mark, bytes) => {
    expect(decodeText(Buffer.from([...mark, ...bytes]))?.text.isWellFormed()).not.toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
