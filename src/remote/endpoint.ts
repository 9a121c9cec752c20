import { unescape as decoded } from "node:querystring";
import { redactSecrets } from "../secrets/secrets.js";
import { shorten } from "../text/lines.js";
import { escapeControls } from "../text/wording.js";
import { RemoteError } from "./remote-error.js";

/** A remote service's address, credentials and name in messages. */
export interface Endpoint {
  /** Starts a sentence: "The embedder". */
  name: string;
  url: URL;
  /** The key is sent only to the origin of `url`, as a bearer token unless a header is named. */
  key?: { value: string; header?: string };
  /** In PEM: whom to trust, in place of the usual issuers, and a client's certificate. */
  tls?: { ca?: string; cert?: string; key?: string };
  /** The next step when the server refuses the key, when the address or what it names is wrong, and when its issuer is unknown. */
  hints: { key: string; address: string; issuer?: string };
}

/** An empty variable counts as unset. */
export function variable(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]?.trim()).find(Boolean);
}

/** `source` says where the text came from. The text is never quoted, as it may hold a password. */
export function httpUrl(text: string, source: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  const message = `${source} is not a URL that starts with http:// or https://.`;
  throw new RemoteError("misconfigured", message, "Correct it.");
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost\.?|127(\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname);
}

/** "The embedder at https://example.com", to start a message with. */
export function subject({ name, url }: Endpoint): string {
  return `${name} at ${url.origin}`;
}

/** The key, and a user and password in the URL, as headers. */
export function credentials({ url, key }: Endpoint): Record<string, string> {
  const headers: Record<string, string> = {};
  if (url.username || url.password) headers.authorization = `Basic ${basicToken(url)}`;
  if (key) headers[key.header ?? "authorization"] = key.header ? key.value : `Bearer ${key.value}`;
  return headers;
}

/** Makes another party's words fit for a message. Servers do repeat the key that they were sent. */
export function quotable(text: string, { url, key }: Endpoint): string {
  const login = url.username || url.password ? [basicToken(url), url.password, url.username] : [];
  const query = [...url.searchParams.values()].filter((value) => value.length >= 8);
  const secrets = [key?.value ?? "", ...login, ...login.map((text) => decoded(text)), ...query].filter(
    Boolean,
  );
  const hidden = secrets
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "***"), text)
    .replace(/\/\/[^\s/]*@/g, "//");
  return escapeControls(shorten(redactSecrets(hidden).replace(/\s+/g, " ").trim(), 200)).replace(/\.$/, "");
}

/** Unlike `decodeURIComponent`, `unescape` lets a bare % stand. */
function basicToken({ username, password }: URL): string {
  return Buffer.from(`${decoded(username)}:${decoded(password)}`).toString("base64");
}
