import { execFile } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { inspect, promisify } from "node:util";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { networkFailure } from "../../src/remote/failures.js";
import { postJson, send } from "../../src/remote/http.js";
import { proxyFor } from "../../src/remote/proxy.js";
import { networkEnvironment } from "../support/stand-ins/environment.js";
import { proxyStandIn } from "../support/stand-ins/proxy.js";
import { type Fault, failure, standIn } from "../support/stand-ins/server.js";
import { endpointAt, failureOf } from "./support.js";

const echo = () => standIn(({ body }) => ({ body: { got: body } }));
const post = (url: string, key?: string, signal?: AbortSignal) =>
  postJson(endpointAt(url, key), 1, 60_000, signal);
const basic = (login: string) => `Basic ${Buffer.from(login).toString("base64")}`;

beforeEach(() => networkEnvironment());

test("posts JSON, and uses its connections again", async () => {
  const { url, server } = await echo();
  let connections = 0;
  server.on("connection", () => connections++);
  for (let i = 0; i < 6; i++) expect(await post(url)).toEqual({ got: 1 });
  expect(connections).toBeLessThan(3);
});

describe("failures", () => {
  test.each<[Fault, string]>([
    [400, "rejected"],
    [413, "rejected"],
    [422, "rejected"],
    [failure(500, "input is too large to process"), "rejected"],
    [401, "denied"],
    [403, "denied"],
    [402, "exhausted"],
    [404, "missing"],
    [405, "misconfigured"],
    [429, "throttled"],
    [503, "server"],
    ["drop", "broken"],
    [{ body: { long: "enough" }, halfway: "drop" }, "broken"],
    [{ body: "<html>" }, "malformed"],
    [{ status: 302 }, "misconfigured"],
  ])("%j is %s", async (fault, kind) => {
    const server = await echo();
    server.next(fault);
    const error = await failureOf(post(server.url));
    expect(error).toMatchObject({ kind, message: expect.stringContaining(server.url) });
    expect(await post(server.url)).toEqual({ got: 1 });
  });

  test.each([
    [{ error: { message: "No model." } }],
    [{ error: "No model" }],
    [{ detail: "No model" }],
    ["No\nmodel"],
  ])("quotes %j", async (body) => {
    const server = await echo();
    server.next({ status: 404, body });
    await expect(post(server.url)).rejects.toThrow("(HTTP 404: No model).");
  });

  test("a closed port cannot be reached", async () => {
    const server = await echo();
    await server.close();
    const error = await failureOf(post(server.url));
    expect(error).toMatchObject({ kind: "unreachable", hint: "Check the network. Check the address." });
  });

  test.each([
    ["ENOTFOUND", "Check the address."],
    ["SELF_SIGNED_CERT_IN_CHAIN", "NODE_EXTRA_CA_CERTS"],
  ])("%s names the next step", (code, hint) => {
    const error = networkFailure(
      endpointAt("https://a.test"),
      Object.assign(new Error(), { code }),
      undefined,
    );
    expect(error).toMatchObject({
      message: expect.stringContaining(code),
      hint: expect.stringContaining(hint),
    });
  });

  test.each<Fault>(["hang", { body: [1, 2, 3], halfway: "hang" }])("%j runs out of time", async (fault) => {
    const server = await echo();
    server.next(fault);
    expect(await failureOf(postJson(endpointAt(server.url), 1, 100, undefined))).toMatchObject({
      kind: "silent",
    });
  });

  test("an abort rejects with its reason", async () => {
    const server = await echo();
    const controller = new AbortController();
    server.next(() => {
      controller.abort("enough");
      return "hang";
    });
    await expect(post(server.url, undefined, controller.signal)).rejects.toBe("enough");
    await expect(post(server.url, undefined, controller.signal)).rejects.toBe("enough");
    expect(server.received).toHaveLength(1);
  });
});

describe("secrets", () => {
  test("a login in the URL is sent as a header", async () => {
    const server = await echo();
    await post(server.url.replace("//", "//ann:p%40ss@"));
    expect(server.received[0].headers.authorization).toBe(basic("ann:p@ss"));
  });

  test.each([400, 401, 500])("a %i that repeats them does not pass them on", async (status) => {
    const server = await echo();
    server.next(failure(status, "hush-key, hush@word, hush%40word and hush-in-query are wrong"));
    const url = `${server.url.replace("//", "//ann:hush%40word@")}/?key=hush-in-query`;
    expect(inspect(await failureOf(post(url, "hush-key")))).not.toContain("hush");
  });

  test("a key that cannot be a header is not quoted", async () => {
    const error = await failureOf(post((await echo()).url, "hush\nhush"));
    expect(error).toMatchObject({ kind: "misconfigured", hint: "Check the key." });
    expect(inspect(error)).not.toContain("hush");
  });

  test("a key follows a redirect within its origin, and is dropped for good outside it", async () => {
    const [home, other] = [await echo(), await echo()];
    const to = (location: string) => ({ status: 307, headers: { location } });
    home.next(to("/moved"), to(other.url));
    other.next(to(home.url));
    const request = { firstByteMs: 5000, stallMs: 5000, signal: undefined };
    expect(await send(endpointAt(home.url, "key"), request, async ({ status }) => status)).toBe(200);
    expect(home.received.map(({ headers }) => headers.authorization)).toEqual([
      "Bearer key",
      "Bearer key",
      undefined,
    ]);
    expect(other.received[0].headers.authorization).toBeUndefined();
  });

  test.each([301, 307, 308])(
    "a body follows a %d within its server, and goes to no other",
    async (status) => {
      const [home, other] = [await echo(), await echo()];
      home.next({ status, headers: { location: "/moved" } });
      expect(await post(home.url)).toEqual({ got: 1 });
      home.next({ status, headers: { location: other.url } });
      await expect(post(home.url)).rejects.toThrow(`redirects to ${other.url}`);
      expect(other.received).toEqual([]);
    },
  );

  test("a loop of redirects ends", async () => {
    const server = await echo();
    server.always({ status: 308, headers: { location: "/" } });
    await expect(post(server.url)).rejects.toThrow("redirects too many times");
  });
});

describe("proxies", () => {
  test.each([
    ["https://a.test", { HTTPS_PROXY: "http://p.test" }, "http://p.test"],
    ["https://a.test", { https_proxy: "p.test:3128" }, "http://p.test:3128"],
    ["https://a.test", { HTTP_PROXY: "p.test" }, undefined],
    ["http://localhost:1", { HTTP_PROXY: "p.test" }, undefined],
    ["http://127.0.0.2", { HTTP_PROXY: "p.test" }, undefined],
    ["http://[::1]", { HTTP_PROXY: "p.test" }, undefined],
    ["http://127.0.0.1.a.test", { HTTP_PROXY: "p.test" }, "http://p.test"],
    ["http://b.a.test", { HTTP_PROXY: "p.test", NO_PROXY: "x.test, .A.test" }, undefined],
    ["http://ba.test", { HTTP_PROXY: "p.test", no_proxy: "a.test" }, "http://p.test"],
    ["http://a.test", { HTTP_PROXY: "p.test", no_proxy: "a.test:80" }, undefined],
    ["http://a.test", { HTTP_PROXY: "p.test", no_proxy: "a.test:81" }, "http://p.test"],
    ["http://[2001:db8::1]", { HTTP_PROXY: "p.test", NO_PROXY: "2001:db8::1" }, undefined],
    ["http://a.test", { HTTP_PROXY: "p.test", NO_PROXY: "*" }, undefined],
  ])("%s with %j goes by %s", (url, variables, proxy) => {
    networkEnvironment(variables);
    expect(proxyFor(new URL(url))?.origin).toBe(proxy);
  });

  test("a proxy that is no URL is not quoted", () => {
    networkEnvironment({ HTTP_PROXY: "socks5://ann:hush@p.test" });
    expect(() => proxyFor(new URL("http://a.test"))).toThrow(/^The variable HTTP_PROXY is not a URL [^@]*$/);
  });

  test("carries a request with its own login, but none for loopback", async () => {
    const server = await echo();
    const proxy = await proxyStandIn(server.url);
    networkEnvironment({ http_proxy: proxy.url.replace("//", "//ann:word@") });
    expect(await post("http://api.test/path")).toEqual({ got: 1 });
    await post(server.url);
    expect(proxy.received).toEqual([
      { method: "POST", target: "http://api.test/path", login: basic("ann:word") },
    ]);
  });

  test("is asked for a tunnel for https, and is named when it refuses", async () => {
    const proxy = await proxyStandIn((await echo()).url, 407);
    networkEnvironment({ HTTPS_PROXY: proxy.url.replace("//", "//ann:hush@") });
    const error = await failureOf(post("https://api.test"));
    expect(proxy.received).toMatchObject([{ method: "CONNECT", target: "api.test:443" }]);
    expect(error).toMatchObject({ kind: "misconfigured", message: expect.stringContaining(proxy.url) });
    expect(inspect(error)).not.toContain("hush");
  });
});

test("undici loads on first use, and no socket holds the process open afterwards", async () => {
  const idle = await echo();
  idle.server.keepAliveTimeout = 600_000;
  // It never answers a TLS handshake, as the proxy never answers a CONNECT.
  const mute = createServer((socket) => socket.resume().on("error", () => socket.destroy()));
  await once(mute.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void mute.close());
  networkEnvironment({ HTTPS_PROXY: (await proxyStandIn(idle.url, "hang")).url });
  const script = `
    import { createRequire } from "node:module";
    import { postJson, send } from "./src/remote/http.ts";
    const isLoaded = () => Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes("undici"));
    const post = (url, ms) => postJson({ name: "", url: new URL(url), hints: {} }, 1, ms).catch((e) => e.kind);
    const seen = [isLoaded(), await post("${idle.url}", 60000), isLoaded()];
    seen.push(await post("https://127.0.0.1:${(mute.address() as AddressInfo).port}", 200));
    seen.push(await post("https://api.test", 200));
    await new Promise((resolve) => setTimeout(resolve, 50));
    console.log(JSON.stringify([...seen, process.getActiveResourcesInfo().filter((name) => /TCP|TLS/.test(name))]));`;
  const flags = ["--import", "tsx", "--input-type=module", "-e", script];
  const { stdout } = await promisify(execFile)(process.execPath, flags);
  expect(JSON.parse(stdout)).toEqual([false, { got: 1 }, true, "silent", "silent", []]);
});
