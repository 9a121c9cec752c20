import { announce } from "../state/news.js";
import { persistentStore, Store } from "../state/store.js";

export const token = persistentStore("token");
/** The token that the server last refused. While it is the current token, the page shows the sign-in form. */
export const refusedToken = new Store<string | undefined>(undefined);

/** Resolves a path on the server. The page may be mounted below a host's own path. */
export function urlOf(path: string): string {
  return new URL(path, document.baseURI).href;
}

/** Why the link that opened the page failed to sign in. */
export const linkProblem = new Store("");

function headersWithToken(secret: string, given?: HeadersInit): Headers {
  const headers = new Headers(given);
  // Any other text cannot be a valid token, and would make `headers.set` throw.
  if (/^[!-~]+$/.test(secret)) headers.set("authorization", `Bearer ${secret}`);
  return headers;
}

/** Like `fetch`, with the token added. */
export async function send(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const used = token.value;
  const headers = headersWithToken(used, init?.headers);
  const response = await fetch(url, { ...init, headers });
  if (response.status === 401 && used === token.value) refusedToken.set(used);
  else if (response.ok && refusedToken.value === used) refusedToken.set(undefined);
  return response;
}

/** Signs in if the URL's fragment comes from a link that `serve` printed. Otherwise returns undefined. */
export function signInByLink(hash: string): Promise<void> | undefined {
  const [, kind, secret = ""] = /^#(token|code)=(.*)$/.exec(hash) ?? [];
  return kind ? (kind === "code" ? exchangeCode : adoptToken)(secret) : undefined;
}

/** Returns undefined if the server does not answer. The page's first call then fails too, and shows why. */
async function tryWith(secret: string, path: string, method: string): Promise<Response | undefined> {
  const [result] = await Promise.allSettled([
    fetch(urlOf(path), { method, headers: headersWithToken(secret) }),
  ]);
  return result.status === "fulfilled" ? result.value : undefined;
}

/** All tabs share the token, so a new token replaces it only if the server does not refuse the new one. */
async function adoptToken(secret: string): Promise<void> {
  const response = await tryWith(secret, "trpc/page.hasTeam", "GET");
  if (response?.status === 401)
    refuseLink("The server refused the token of that link. It makes a new one each time it starts.");
  else if (response || token.value === "") signIn(secret);
}

async function exchangeCode(code: string): Promise<void> {
  const response = await tryWith(code, "sign-in", "POST");
  if (response?.ok) signIn((await response.json()).token);
  else if (response)
    refuseLink("That link has been used or has expired. It signs in once, within two minutes.");
}

export function signIn(secret: string): void {
  linkProblem.set("");
  announce("");
  token.set(secret);
  refusedToken.set(undefined);
}

function refuseLink(problem: string): void {
  linkProblem.set(problem);
  announce(`${problem} You are still signed in.`);
}
