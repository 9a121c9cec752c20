import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { onTestFinished } from "vitest";

/**
 * A proxy that takes every plain request to the stand-in at `target`, whatever host it names, so no name is
 * ever looked up. It opens no tunnel: a CONNECT gets the status `tunnels`, or no answer.
 */
export async function proxyStandIn(target: string, tunnels: number | "hang" = 403) {
  const received: { method?: string; target?: string; login?: string }[] = [];
  const sockets = new Set<Socket>();
  const note = ({ method, url, headers }: IncomingMessage) =>
    received.push({ method, target: url, login: headers["proxy-authorization"] });

  const server = createServer((incoming, response) => {
    note(incoming);
    const { pathname, search } = new URL(incoming.url ?? "");
    const { "proxy-authorization": _login, ...headers } = incoming.headers;
    const onward = request(target + pathname + search, { method: incoming.method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    incoming.pipe(onward).on("error", () => response.destroy());
  });
  server.on("connection", (socket) => sockets.add(socket));
  server.on("connect", (incoming, socket) => {
    note(incoming);
    socket.on("error", () => socket.destroy());
    if (tunnels !== "hang") socket.end(`HTTP/1.1 ${tunnels} Refused\r\n\r\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, received };
}
