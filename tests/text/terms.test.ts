import { expect, test } from "vitest";
import { foldName, termsOfText } from "../../src/text/terms.js";
import { noise } from "./fake-secrets.js";

test.each([
  ["purgeStaleLeases", ["purg", "stale", "leas", "purgestaleleas"]],
  ["parseHTTPHeader2", ["pars", "http", "header", "parsehttpheader2"]],
  ["userIDs", ["user", "id", "userid"]],
  ["__init__(x)", ["init"]],
  ["运费calc", ["运费", "calc"]],
])("splits %s", (text, terms) => {
  expect(termsOfText(text)).toEqual(terms);
});

test.each([
  ["function purgeStaleLeases() {}", "stale leases"],
  ["purge_stale_leases", "PurgeStaleLeases"],
  ["// 计算订单运费calcFee", "运费"],
  ["// 计算订单运费calcFee", "calcFee"],
  ["// Расчёт ЦЕНЫ", "цены"],
  ["// 배송비를 계산한다", "배송비"],
  ["résumé".normalize("NFD"), "résumé"],
  ["ﾕｰｻﾞｰＩＤ", "ユーザー id"],
  [
    "test_that_an_expired_lease_is_purged_when_the_owner_has_not_renewed_it_for_two_whole_periods",
    "expired lease",
  ],
])("%s has every term of %s", (text, query) => {
  expect(termsOfText(query)).not.toEqual([]);
  expect(termsOfText(text)).toEqual(expect.arrayContaining(termsOfText(query)));
});

test("encoded data has no terms", () => {
  expect(termsOfText(`${noise(120)} ${"z".repeat(100)} ${"я".repeat(200_000)}`)).toEqual([]);
});

test("a name folds alike in every style", () => {
  expect(["retry_upload", "RetryUpload", "#retryUpload"].map(foldName)).toEqual(Array(3).fill("retryupload"));
});
