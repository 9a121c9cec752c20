import { setMaxListeners } from "node:events";
import type { Dispatcher } from "undici";
import { getOrCreate } from "../core/collections.js";
import type { Endpoint } from "./endpoint.js";

const CONNECT_MS = 5_000;

/**
 * Serves one request at a time. undici cannot abort a request that is still connecting, and that socket
 * would hold the process open, so a request that is given up on takes its whole connection with it.
 */
export interface Connection {
  dispatcher: Dispatcher;
  /** Keeps the connection for the next request. An idle socket does not hold the process open. */
  release(): void;
  destroy(): Promise<void>;
}

const idle = new Map<string, Connection[]>();

export async function borrowConnection(
  url: URL,
  proxy: URL | undefined,
  tls?: Endpoint["tls"],
): Promise<Connection> {
  const spares = getOrCreate(idle, `${url.origin} ${proxy?.href} ${JSON.stringify(tls)}`, () => []);
  const spare = spares.pop();
  if (spare) return spare;

  // Commands that use no network should not pay for loading this. By its bare name, Bun would give a stub.
  const { Agent, Pool, ProxyAgent } = await import("undici/index.js");
  const sockets = new AbortController();
  // Older Node 20 keeps the listener of a closed socket, and would warn after ten reconnections.
  setMaxListeners(0, sockets.signal);
  const connect = { timeout: CONNECT_MS, signal: sockets.signal };
  const dispatcher = proxy
    ? new ProxyAgent({
        uri: proxy.href,
        proxyTls: connect,
        requestTls: tls,
        // Many proxies tunnel to port 443 only.
        proxyTunnel: false,
        clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: CONNECT_MS }),
      })
    : new Agent({ connect: { ...connect, ...tls } });
  const connection: Connection = {
    dispatcher,
    release: () => void spares.push(connection),
    destroy(): Promise<void> {
      const destroyed = dispatcher.destroy();
      sockets.abort();
      return destroyed;
    },
  };
  return connection;
}
