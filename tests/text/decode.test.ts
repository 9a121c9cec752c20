import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { DAMAGED_UTF8, decodeText } from "../../src/text/decode.js";

const source = (comment) => `// ${comment}\nfunction stock() {\n  return 1;\n}\n`;
const noise = createHash("shake256", { outputLength: 4000 }).digest();

test.each([
  ["utf-8", "utf-8"],
  ["utf-16le", "utf-16"],
  ["utf-16be", "utf-16"],
  ["utf-32le", "utf-32"],
  ["utf-32be", "utf-32"],
])("reads %s with a mark and CRLF", (saved, encoding) => {
  const text = source("在庫 🚀");
  const bytes = iconv.encode(text.replaceAll("\n", "\r\n"), saved, { addBOM: true });
  expect(decodeText(bytes)).toEqual({ text, encoding });
});

test.each([
  ["utf-8", "在庫 🚀"],
  ["utf-16le", "在庫"],
  ["utf-16be", "在庫"],
  ["koi8-r", "ошибка ввода"],
  ["windows-1253", "σφάλμα"],
  ["iso-8859-7", "σφάλμα"],
  ["windows-1254", "değişken"],
  ["windows-1255", "שגיאת קלט"],
  ["cp866", "расчёт цены заказа"],
  ["shift_jis", "ユーザーIDを表示します。"],
  ["euc-jp", "在庫を確認する"],
  ["gb18030", "计算这个订单的运费，然后返回结果。"],
  ["big5", "計算這個訂單的運費，然後傳回結果。"],
  ["euc-kr", "주문 배송비를 계산한다"],
  ["windows-1251", "расчёт цены"],
  ["koi8-r", "расчёт цены заказа с учётом скидки"],
  ["windows-1252", "café"],
  ["windows-1252", "Größe der “Übergabe” – 5 €, 2 m³"],
  ["windows-1250", "Oblicz całkowitą wartość zamówienia"],
  ["windows-1250", "Příliš žluťoučký kůň"],
])("reads %s without a mark: %s", (encoding, comment) => {
  for (const text of [`# ${comment}\n`, source(comment).repeat(20)])
    expect(decodeText(iconv.encode(text, encoding))?.text).toBe(text);
});

test("follows a file's own declaration", () => {
  const text = "#!/usr/bin/env python\n# -*- coding: koi8-r -*-\nx = 'я'\n";
  expect(decodeText(iconv.encode(text, "koi8-r"))).toEqual({ text, encoding: "koi8-r" });
});

// Wrong on purpose: a few characters are valid in several encodings. A reply names the one that was used.
test.each([
  [
    "one Greek word in a long program",
    iconv.encode(source("Returns the stock.").repeat(50) + source("σφάλμα"), "windows-1253"),
    "windows-1252",
  ],
  ["two Chinese words", iconv.encode(source("计算订单运费"), "gbk"), "cp949"],
  ["UTF-8 with a stray byte", Buffer.from([...Buffer.from("Größe"), 0x92, 0x0a]), "windows-1252"],
])("misreads %s", (_name, bytes, encoding) => {
  expect(decodeText(bytes)?.encoding).toBe(encoding);
});

test("UTF-8 that is cut inside a character stays UTF-8", () => {
  const bytes = Buffer.from("расчёт цены").subarray(0, -1);
  expect(decodeText(bytes)).toEqual({ text: "расчёт цен\ufffd", encoding: DAMAGED_UTF8 });
});

test("valid UTF-8 loads no library", () => {
  const script = `import { createRequire } from "node:module";
    const { decodeText } = await import(${JSON.stringify(pathToFileURL("dist/text/decode.js"))});
    const loaded = () => Object.keys(createRequire(process.execPath).cache).some((file) => /chardet|iconv/.test(file));
    for (const bytes of [Buffer.from("\\ufeff在庫"), Buffer.from([0x61, 0xe9, 0x20])]) console.log(decodeText(bytes) && loaded());`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script]).toString()).toBe(
    "false\ntrue\n",
  );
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
  [
    "a compiled gettext file",
    Buffer.from(
      "\xde\x12\x04\x95\0\0\0\0\x01\0\0\0\x1c\0\0\0Project-Id-Version: Django\nLanguage: en\n\0",
      "latin1",
    ),
  ],
  ["a small image", Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x10\x08\0", "latin1")],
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
