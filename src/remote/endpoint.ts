import { unescape as decoded } from "node:querystring";
import { redactSecrets } from "../secrets/secrets.js";
import { shorten } from "../text/lines.js";
import { escapeControls } from "../text/wording.js";
import { RemoteError } from "./remote-error.js";

/** A remote service's address, credentials and name in messages. */
export interface Endpoint {
  /** The service's name as it starts a sentence, such as "The embedder". */
  name: string;
  url: URL;
  /** The key is sent only to the origin of `url`, as a bearer token unless a header is named. */
  key?: { value: string; header?: string };
  /** PEM texts: the authority to trust in place of the system's, and a client certificate with its key. */
  tls?: { ca?: string; cert?: string; key?: string };
  /** The next step to suggest for a refused key, a wrong address or name, and an unknown certificate issuer. */
  hints: { key: string; address: string; issuer?: string };
}

/** Returns the first of these environment variables that is set and not empty. */
export function readEnv(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]?.trim()).find(Boolean);
}

/** Parses a URL. An error names `source` and never quotes the text, which may hold a password. */
export function httpUrl(text: string, source: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  const message = `${source} is not a URL that starts with http:// or https://.`;
  throw new RemoteError("misconfigured", message, "Correct it.");
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost\.?|127(\.\d+){3}|\[::1\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/.test(hostname);
}

/** Returns the start of a message, such as "The embedder at https://example.com". */
export function describeEndpoint({ name, url }: Endpoint): string {
  return `${name} at ${url.origin}`;
}

/** Returns the headers that carry the key, and any user and password in the URL. */
export function credentialHeaders({ url, key }: Endpoint): Record<string, string> {
  const headers: Record<string, string> = {};
  if (url.username || url.password) headers.authorization = `Basic ${basicToken(url)}`;
  if (key) headers[key.header ?? "authorization"] = key.header ? key.value : `Bearer ${key.value}`;
  return headers;
}

/** Makes a server's text safe to quote in a message. Servers do echo the key that they were sent. */
export function safeToQuote(text: string, { url, key }: Endpoint): string {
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

/** `unescape` accepts a bare %, on which `decodeURIComponent` would throw. */
function basicToken({ username, password }: URL): string {
  return Buffer.from(`${decoded(username)}:${decoded(password)}`).toString("base64");
}
