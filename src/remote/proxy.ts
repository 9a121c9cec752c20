import { httpUrl, isLoopback, readEnv } from "./endpoint.js";

/** Returns the proxy that the environment names for a URL. Node 20 does not read these variables itself. */
export function proxyFor(url: URL): URL | undefined {
  const name = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const proxy = readEnv(name.toLowerCase(), name);
  if (!proxy || isLoopback(url) || isExempt(url)) return undefined;
  return httpUrl(proxy.includes("://") ? proxy : `http://${proxy}`, `The variable ${name}`);
}

function isExempt(url: URL): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const entries =
    readEnv("no_proxy", "NO_PROXY")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  return entries.some((entry) => {
    // A bare IPv6 address matches neither pattern, so the whole entry is taken as the host.
    const parts = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry);
    const name = (parts?.[1] ?? entry).replace(/^\*?\./, "");
    return (parts?.[2] ?? port) === port && (name === "*" || host === name || host.endsWith(`.${name}`));
  });
}
