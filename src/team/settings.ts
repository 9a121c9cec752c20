import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { createSecureContext } from "node:tls";
import { absolutePath } from "../config/places.js";
import { messageOf, RepobriefError } from "../core/errors.js";
import { type Endpoint, readEnv } from "../remote/endpoint.js";
import { decodeText } from "../text/decode.js";

/** Each option defaults to an environment variable. A workspace's settings cannot change them. */
export interface TeamOptions {
  /** The nodes' addresses, separated by commas. The default is `REPOBRIEF_TEAM_URL`. */
  url?: string;
  /** The prefix of the indexes' names. The default is `REPOBRIEF_TEAM_INDEX`, or else `repobrief`. */
  index?: string;
}

export interface TeamSettings {
  nodes: Endpoint[];
  index: string;
  /** The number of shards, which applies only when the files index is created. */
  shards: number;
}

const HINTS = {
  key: "Check REPOBRIEF_TEAM_USER and REPOBRIEF_TEAM_PASSWORD, or REPOBRIEF_TEAM_TOKEN, and that the account has a role from docs/team.md.",
  address: "Check REPOBRIEF_TEAM_URL.",
  issuer: "If you trust its issuer, name the issuer's certificate in REPOBRIEF_TEAM_CA.",
};
const PEM_BLOCK = /-----BEGIN ([A-Z\d ]{1,40})-----([^-]*)-----END \1-----/g;
const DEFAULT_SHARDS = "3";

export function hasTeam({ url }: TeamOptions): boolean {
  return (url ?? readEnv("REPOBRIEF_TEAM_URL")) !== undefined;
}

export function teamSettings(options: TeamOptions): TeamSettings {
  const { url = readEnv("REPOBRIEF_TEAM_URL"), index = readEnv("REPOBRIEF_TEAM_INDEX") ?? "repobrief" } =
    options;
  const addresses = url?.match(/[^\s,]+/g);
  if (!addresses) {
    const hint = "Set REPOBRIEF_TEAM_URL to the address of your OpenSearch cluster.";
    throw new RepobriefError("invalid_settings", "No team index is set.", hint);
  }
  if (!/^[a-z\d][a-z\d_-]{0,99}$/.test(index))
    throw invalidVariable("INDEX", "expected small letters, digits, - and _");
  const shards = readEnv("REPOBRIEF_TEAM_SHARDS") ?? DEFAULT_SHARDS;
  if (!/^[1-9]\d{0,2}$/.test(shards)) throw invalidVariable("SHARDS", "expected a number from 1 to 999");
  const access = { key: keyOf(), tls: tlsOf() };
  const nodes = addresses.map((text) => ({
    name: "The team index",
    url: urlOf(text),
    hints: HINTS,
    ...access,
  }));
  return { nodes, index, shards: Number(shards) };
}

/** The error never quotes the text, which may hold a password. */
function urlOf(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw invalidVariable("URL", "expected addresses that start with http:// or https://");
}

function keyOf(): Endpoint["key"] {
  const [token, user] = [readEnv("REPOBRIEF_TEAM_TOKEN"), readEnv("REPOBRIEF_TEAM_USER")];
  const password = process.env.REPOBRIEF_TEAM_PASSWORD || undefined;
  if (token) return { value: token };
  if (!user && !password) return undefined;
  if (!user || !password)
    throw invalidVariable(user ? "PASSWORD" : "USER", "a user and a password go together");
  return { header: "authorization", value: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` };
}

function tlsOf(): Endpoint["tls"] {
  const tls = { ca: pemOf("CA"), cert: pemOf("CERT"), key: pemOf("KEY") };
  if (!tls.cert !== !tls.key)
    throw invalidVariable(tls.cert ? "KEY" : "CERT", "a certificate and its key go together");
  if (!tls.ca && !tls.cert) return undefined;
  try {
    // TLS would silently skip a certificate that it cannot parse, and then trust no server.
    if (tls.ca) new X509Certificate(tls.ca);
  } catch (error) {
    throw invalidVariable("CA", `it holds no certificate that can be read (${messageOf(error)})`);
  }
  try {
    createSecureContext(tls);
  } catch (error) {
    throw invalidVariable("CERT", `it cannot be used with REPOBRIEF_TEAM_KEY (${messageOf(error)})`);
  }
  return tls;
}

/**
 * Reads PEM from a variable that holds either the text or a file's path. CI systems usually provide secrets as text.
 */
function pemOf(name: string): string | undefined {
  const value = readEnv(`REPOBRIEF_TEAM_${name}`);
  if (value === undefined) return undefined;
  const isText = value.includes("-----");
  // Forms and settings files often indent PEM, join it into one line, or write its line breaks as `\n`.
  const blocks = Array.from(
    (isText ? value : readPem(name, value)).matchAll(PEM_BLOCK),
    ([, label, body = ""]) => {
      const lines = body.replace(/\\[rn]|\s/g, "").match(/.{1,64}/g) ?? [];
      return `-----BEGIN ${label}-----\n${lines.join("\n")}\n-----END ${label}-----\n`;
    },
  );
  if (blocks.length > 0) return blocks.join("");
  const subject = isText ? "it" : "the file that it names";
  throw invalidVariable(name, `${subject} is not whole PEM without a passphrase`);
}

function readPem(name: string, file: string): string {
  try {
    return decodeText(readFileSync(absolutePath(file)))?.text ?? "";
  } catch {
    // The cause is dropped because it would quote the value, which may be a key that has lost its first line.
    throw invalidVariable(name, "it is neither PEM nor a file that can be read");
  }
}

function invalidVariable(name: string, cause: string): RepobriefError {
  return new RepobriefError(
    "invalid_settings",
    `The variable REPOBRIEF_TEAM_${name} is wrong: ${cause}.`,
    "Correct it.",
  );
}
