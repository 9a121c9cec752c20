import { keptStore, Store } from "../state/store.js";

export const token = keptStore("token");
/** The token that the server last refused. While that is the one in use, the page asks for another. */
export const refusedToken = new Store<string | undefined>(undefined);

/** For a path of the server's own. The page may be below a host's path. */
export function urlOf(path: string): string {
  return new URL(path, document.baseURI).href;
}

/** As `fetch`, signed in. */
export async function send(url: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  const [used, headers] = [token.value, new Headers(init?.headers)];
  // Anything else is no token of ours, and a header could not carry it.
  if (/^[!-~]+$/.test(used)) headers.set("authorization", `Bearer ${used}`);
  const response = await fetch(url, { ...init, headers });
  if (response.status === 401 && used === token.value) refusedToken.set(used);
  else if (response.ok && refusedToken.value === used) refusedToken.set(undefined);
  return response;
}

/** Undefined unless the fragment is that of a link which `serve` made. */
export function signInByLink(hash: string): Promise<void> | undefined {
  const [, kind, secret = ""] = /^#(token|code)=(.*)$/.exec(hash) ?? [];
  if (kind === "code") return trade(secret);
  return kind ? Promise.resolve(token.set(secret)) : undefined;
}

/** If this fails, so does the page's first call, which then says why. */
async function trade(code: string): Promise<void> {
  const [result] = await Promise.allSettled([
    fetch(urlOf("sign-in"), { method: "POST", headers: { authorization: `Bearer ${code}` } }),
  ]);
  if (result.status === "fulfilled" && result.value.ok) token.set((await result.value.json()).token);
}
