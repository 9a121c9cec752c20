import { rootCertificates } from "node:tls";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { teamSettings } from "../../src/team/settings.js";
import { useEnvironment } from "../semantic/helpers.js";
import { folder } from "../support/workspace.js";

const PEM = `${rootCertificates[0]}\n${rootCertificates[1]}\n`;
const inFile = (content) => folder({ "ca.pem": content }).at("ca.pem");

function issuersIn(value: string) {
  useEnvironment({ REPOBRIEF_TEAM_CA: value });
  return teamSettings({ url: "https://127.0.0.1" }).nodes[0].tls.ca;
}

test.each([
  ["a file with a byte-order mark and CRLF", () => inFile(`\ufeff${PEM.replaceAll("\n", "\r\n")}`)],
  ["a file with CR alone", () => inFile(PEM.replaceAll("\n", "\r"))],
  ["a file in UTF-16", () => inFile(iconv.encode(PEM, "utf-16"))],
  ["a file with comments", () => inFile(`subject=CN = Café\n${PEM}`)],
  ["indented text", () => PEM.replace(/^/gm, "\t  ")],
  ["text in one line", () => PEM.replaceAll("\n", " ")],
  ["text in quotes, with its line ends spelt out", () => JSON.stringify(PEM)],
])("issuers are read from %s", (_name, value) => {
  const ca = issuersIn(value());
  expect(ca.replaceAll("\n", "")).toBe(PEM.replaceAll("\n", ""));
  expect(ca).toBe(issuersIn(PEM));
});

test.each([
  ["an empty file", () => inFile(""), "the file that it names is not whole PEM"],
  ["text that is cut short", () => PEM.slice(0, 300), "it is not whole PEM"],
  ["a certificate that has lost a line", () => PEM.replace(/\n.*/, ""), "it holds no certificate"],
])("%s is refused with its cause", (_name, value, cause) => {
  expect(() => issuersIn(value())).toThrow(`REPOBRIEF_TEAM_CA is wrong: ${cause}`);
});
