import { setImmediate } from "node:timers/promises";
import { beforeEach, describe, expect, test } from "vitest";
import { DEFAULT_MODEL_SETTINGS } from "../../src/config/model-settings.js";
import { Run } from "../../src/core/run.js";
import { type Embedder, ModelError } from "../../src/models/model.js";
import { GEMINI, geminiEmbedder } from "../../src/models/remote/gemini.js";
import { OPENAI, openAiEmbedder } from "../../src/models/remote/openai.js";
import { embedderEndpoint } from "../../src/models/remote/provider.js";
import { failureOf, shortenTimeLimits, skipWaits } from "../remote/support.js";
import {
  type EmbedderOptions,
  geminiStandIn,
  openAiStandIn,
  requestTooLarge,
  withResults,
  withVectors,
} from "../support/stand-ins/embedders.js";
import { networkEnvironment } from "../support/stand-ins/environment.js";
import { proxyStandIn } from "../support/stand-ins/proxy.js";
import { type Fault, failure, type Script } from "../support/stand-ins/server.js";
import { bagOfWords, cosine, unit } from "../support/stand-ins/vectors.js";

const SIZE = 128;
const settingsWith = (changes: object) => ({ ...DEFAULT_MODEL_SETTINGS.embedding, ...changes });
const some = (count: number) => Array.from({ length: count }, (_, i) => `text ${i} of ${i * 7}`);
const near = (vector: number[]) => vector.map((value) => expect.closeTo(value, 5));
const onText =
  (text: string, fault: Fault): Script =>
  ({ texts }) =>
    texts.some((each) => each.includes(text)) ? fault : undefined;

async function embed(embedder: Embedder, texts: string[], run = new Run()) {
  const vectors = new Map<number, Float32Array>();
  const refusals = new Map<number, string>();
  let isTaking = false;
  const error = await embedder
    .embedAll(texts, run, async (done) => {
      expect(isTaking).toBe(false);
      isTaking = true;
      await setImmediate();
      for (const result of done) {
        expect(vectors.has(result.index) || refusals.has(result.index)).toBe(false);
        if ("vector" in result) vectors.set(result.index, result.vector);
        else refusals.set(result.index, result.refusal);
      }
      isTaking = false;
    })
    .catch((thrown) => thrown);
  const wrong = [...vectors].filter(([i, vector]) => !(cosine(vector, bagOfWords(texts[i], SIZE)) > 0.9999));
  return {
    vectors,
    refusals,
    error,
    tally: { done: vectors.size, refused: [...refusals.keys()], wrong: wrong.length, error },
  };
}

const allOf = (done: number, refused: number[] = []) => ({ done, refused, wrong: 0, error: undefined });

let waits: number[];
beforeEach(() => {
  networkEnvironment();
  waits = skipWaits();
});

describe.each([
  {
    name: "openai",
    create: openAiEmbedder,
    model: "small",
    start: openAiStandIn,
    vendor: OPENAI,
    version: "/v1",
    batch: 32,
  },
  {
    name: "gemini",
    create: geminiEmbedder,
    model: "gemini-embedding-2",
    start: geminiStandIn,
    vendor: GEMINI,
    version: "/v1beta",
    batch: 100,
  },
])("$name", ({ create, model, start, vendor, version, batch }) => {
  const at = (url: string, settings = {}) =>
    create(model, settingsWith({ url, dimensions: SIZE, ...settings }));
  async function setUp(options: EmbedderOptions = {}, settings = {}) {
    const server = await start(options);
    return { server, embedder: at(server.url, settings) };
  }

  test("gives each text its own vector, and sends each once", async () => {
    const { server, embedder } = await setUp();
    expect((await embed(embedder, [])).tally).toEqual(allOf(0));
    expect((await embed(embedder, some(450))).tally).toEqual(allOf(450));
    expect(server.texts().sort()).toEqual(some(450).sort());
    expect(server.received).toHaveLength(Math.ceil(450 / batch));
  });

  test("sends one request first, and then four at a time", async () => {
    const { server, embedder } = await setUp();
    const unanswered: number[] = [];
    const held: (() => void)[] = [];
    server.always(async ({ number }) => {
      unanswered.push(server.received.filter(({ status }) => !status).length);
      if (number === 5) for (const release of held) release();
      else if (number > 1 && number < 5) await new Promise<void>((release) => held.push(release));
      return undefined;
    });
    await embed(embedder, some(batch * 8));
    expect(unanswered.slice(0, 5)).toEqual([1, 1, 2, 3, 4]);
    expect(Math.max(...unanswered)).toBe(4);
  });

  test("batches by tokens, and halves a text that the server might cut short", async () => {
    const { server, embedder } = await setUp({ maxTokens: 16_000 });
    const texts = [...new Array(10).fill("word ".repeat(3000)), "word ".repeat(10_000)];
    expect((await embed(embedder, texts)).vectors.size).toBe(11);
    expect(server.received.every(({ status }) => status === 200)).toBe(true);
    expect(server.texts()).toHaveLength(12);
  });

  test("adds prefixes, mends broken characters and normalises", async () => {
    const { server, embedder } = await setUp({}, { queryPrefix: "q: ", documentPrefix: "d: " });
    server.always(withVectors((vector) => vector.map((value) => value * 9)));
    expect([...(await embedder.embedQuery("cart", new Run()))]).toEqual(
      near(unit(bagOfWords("q: cart", SIZE))),
    );
    await embed(embedder, ["cut \ud83d"]);
    expect(server.texts()).toEqual(["q: cart", "d: cut \ufffd"]);
  });

  test.each(["/", version, `${version}/`, `${version}/embeddings`, `${version}?a=b`])(
    "takes a URL ending in %s",
    async (end) => {
      const { url } = await start();
      expect(await at(url + end).embedQuery("cart", new Run())).toHaveLength(SIZE);
    },
  );

  describe("keys", () => {
    const [vendorKey] = vendor.keyVariables;

    test.each([vendorKey, "REPOBRIEF_EMBEDDER_KEY"])(
      "%s goes to loopback, and is named when wrong",
      async (name) => {
        const { server, embedder } = await setUp({ key: "right" });
        networkEnvironment({ [name]: "hush" });
        const { error } = await embed(embedder, some(300));
        expect(error.hint).toBe(`Check the key in ${name}.`);
        expect(error.message).not.toContain("hush");
        expect(server.received).toHaveLength(1);
        networkEnvironment({ [name]: " right\n" });
        expect((await embed(embedder, some(3))).tally).toEqual(allOf(3));
      },
    );

    test("another host gets our own variable's key alone", async () => {
      const server = await start();
      const variables = { HTTP_PROXY: (await proxyStandIn(server.url)).url, [vendorKey]: "vendors" };
      for (const own of ["", "ours"]) {
        networkEnvironment({ ...variables, REPOBRIEF_EMBEDDER_KEY: own });
        await at("http://embedder.test").embedQuery("cart", new Run());
      }
      const keys = server.received.map(({ headers }) => headers.authorization ?? headers["x-goog-api-key"]);
      expect(keys).toEqual([undefined, expect.stringContaining("ours")]);
    });

    test("the vendor's own host needs one, and gets it over https only", () => {
      const keyAt = (url: string) => embedderEndpoint(new URL(url), vendor).key?.value;
      expect(() => keyAt(vendor.origin)).toThrow("needs a key");
      for (const name of vendor.keyVariables) {
        networkEnvironment({ [name]: "key" });
        const urls = [vendor.origin, vendor.origin.replace("https", "http"), `${vendor.origin}.test`];
        expect(urls.map(keyAt)).toEqual(["key", undefined, undefined]);
      }
    });
  });

  describe("rejections", () => {
    test.each([{ maxInputs: 3 }, { maxTokens: 30 }])("learns the limit %j, and keeps it", async (limit) => {
      const { server, embedder } = await setUp(limit);
      const rejected = () => server.received.filter(({ status }) => status === 400).length;
      expect((await embed(embedder, some(200))).tally).toEqual(allOf(200));
      const first = rejected();
      expect(first).toBeLessThan(12);
      await embed(embedder, some(50));
      expect(rejected()).toBe(first);
    });

    test("gets through small limits, a 429 and a text that is too long", async () => {
      const { server, embedder } = await setUp({ maxInputs: 3, maxTokens: 500 });
      server.next({ status: 429, headers: { "retry-after": "20" } });
      const texts = some(20).with(7, "alpha ".repeat(450) + "omega ".repeat(450));
      const { vectors, tally } = await embed(embedder, texts);
      expect(tally).toEqual(allOf(20));
      expect([...(vectors.get(7) ?? [])]).toEqual(near(unit(bagOfWords("alpha omega", SIZE))));
      expect(waits).toEqual([20_000]);
    });

    test("halves between code points, and does not retry llama.cpp's 500", async () => {
      const { server, embedder } = await setUp();
      server.always(({ texts }) =>
        texts[0].length > 8 ? failure(500, "input is too large to process") : undefined,
      );
      expect((await embed(embedder, ["🚀".repeat(7)])).vectors.size).toBe(1);
      expect(server.texts().slice(1)).toEqual(["🚀".repeat(4), "🚀".repeat(3)]);
      expect(waits).toEqual([]);
    });

    test.each([400, 413, 422, 500])(
      "one text that always gets %i is refused, and batches stay large",
      async (status) => {
        const { server, embedder } = await setUp();
        server.always(onText("☠", status));
        const { tally, refusals } = await embed(
          embedder,
          some(batch * 3).with(5, "a long text with ☠ in it"),
        );
        expect(tally).toEqual(allOf(batch * 3 - 1, [5]));
        expect(refusals.get(5)).toContain(`HTTP ${status}`);
        expect(
          server.received.filter(({ texts }) => texts.length === batch && !texts[5].includes("☠")),
        ).toHaveLength(2);
      },
    );

    test("stops after one probe if everything is rejected", async () => {
      const { server, embedder } = await setUp();
      server.always(400);
      const { tally } = await embed(embedder, some(500));
      expect(tally).toMatchObject({ done: 0, refused: [], error: expect.any(ModelError) });
      expect(server.received).toHaveLength(2);
    });

    test("refuses nothing if the server starts to reject everything halfway", async () => {
      const { server, embedder } = await setUp();
      server.always(({ number }) => (number > 1 ? 400 : undefined));
      const { tally } = await embed(embedder, some(2000));
      expect(tally).toMatchObject({ done: batch, refused: [], error: expect.any(ModelError) });
      expect(server.received.length).toBeLessThan(60);
    });
  });

  describe("failures", () => {
    const faults: [string, Fault | Script][] = [
      ["429", { status: 429 }],
      ["500", { status: 500 }],
      ["503", { status: 503 }],
      ["a dropped connection", "drop"],
      ["a web page", { body: "<html>" }],
      ["a short reply", withResults((results) => results.slice(1))],
      ["a null", withVectors((vector) => [null, ...vector.slice(1)])],
      ["a huge number", withVectors((vector) => vector.with(0, 1e60))],
      ["a wrong size", withVectors((vector) => vector.slice(1))],
      ["unequal sizes", withVectors((vector, place) => (place === 0 ? [...vector, 0] : vector))],
    ];

    test.each(faults)("tries again after %s", async (_name, fault) => {
      const { server, embedder } = await setUp();
      server.next(fault, fault);
      expect((await embed(embedder, some(5))).tally).toEqual(allOf(5));
    });

    test.each(faults)("gives up on %s every time, and hands nothing over", async (name, fault) => {
      const { server, embedder } = await setUp();
      server.always(fault);
      const { tally } = await embed(embedder, some(2000));
      expect(tally).toMatchObject({ done: 0, refused: [], error: expect.any(ModelError) });
      expect(server.received.length).toBeLessThanOrEqual(18);
      expect(waits.reduce((a, b) => a + b)).toBeLessThan(name === "429" ? 65_000 : 12_500);
    });

    test.each([401, 403, 404])("stops at once on %i, and what came before stands", async (status) => {
      const { server, embedder } = await setUp();
      server.always(({ number }) => (number > 1 ? status : undefined));
      expect((await embed(embedder, some(2000))).tally).toMatchObject({
        done: batch,
        error: expect.any(ModelError),
      });
      expect(server.received.length).toBeLessThanOrEqual(5);
    });

    test("a batch that keeps failing does not stop the others, but fails the call", async () => {
      const { server, embedder } = await setUp();
      server.always(onText("text 0 ", 503));
      const { tally, error } = await embed(embedder, some(batch * 4));
      expect(tally).toMatchObject({ done: batch * 3, refused: [], wrong: 0 });
      expect(error.message).toContain(`${batch} of ${batch * 4} texts could not be embedded`);
    });

    test("a text whose reply is always malformed is left for later, alone", async () => {
      const { server, embedder } = await setUp();
      server.always(onText("text 3 ", { body: {} }));
      expect((await embed(embedder, some(20))).tally).toMatchObject({
        done: 19,
        refused: [],
        error: expect.any(ModelError),
      });
    });

    test("a text that fails only for a while is not refused", async () => {
      const { server, embedder } = await setUp();
      server.next(500, 500, 500, 500, undefined, 500, 500);
      expect((await embed(embedder, some(1))).tally).toEqual(allOf(1));
    });

    test("a server that fails on all but the probe is given up on", async () => {
      const { server, embedder } = await setUp();
      server.always(onText("text", 500));
      expect((await embed(embedder, some(2000))).tally).toMatchObject({
        refused: [],
        error: expect.any(ModelError),
      });
      expect(server.received.length).toBeLessThan(150);
    });

    test("the caller's own failure ends the call as it is", async () => {
      const { server, embedder } = await setUp();
      let calls = 0;
      const take = async () => void (++calls > 1 && (await Promise.reject("disk full")));
      await expect(embedder.embedAll(some(2000), new Run(), take)).rejects.toBe("disk full");
      expect(calls).toBe(2);
      expect(server.received.length).toBeLessThanOrEqual(5);
    });

    test("an abort ends the requests in flight", async () => {
      const { server, embedder } = await setUp();
      const controller = new AbortController();
      server.always(({ number }) => {
        if (number === 3) controller.abort("enough");
        return number > 1 ? "hang" : undefined;
      });
      const { tally } = await embed(embedder, some(2000), new Run({ signal: controller.signal }));
      expect(tally).toMatchObject({ done: batch, error: "enough" });
    });
  });

  describe("a query", () => {
    test("is tried again, and halved if too long", async () => {
      const { server, embedder } = await setUp({ maxTextTokens: 1 });
      server.next(503);
      const vector = await embedder.embedQuery("alpha omega", new Run());
      expect([...vector]).toEqual(near(unit(bagOfWords("alpha omega", SIZE))));
    });

    test("does not wait out a long hint", async () => {
      const { server, embedder } = await setUp();
      server.always({ status: 429, headers: { "retry-after": "20" } });
      expect(await failureOf(embedder.embedQuery("cart", new Run()))).toBeInstanceOf(ModelError);
      expect(waits).toEqual([]);
    });

    test("has five seconds in all", async () => {
      const { server, embedder } = await setUp();
      const limits = shortenTimeLimits();
      server.always("hang");
      expect(await failureOf(embedder.embedQuery("cart", new Run()))).toBeInstanceOf(ModelError);
      expect(limits[0]).toBe(5000);
    });
  });
});

describe("openai alone", () => {
  async function setUp() {
    const server = await openAiStandIn({ dimensions: SIZE });
    return { server, embedder: openAiEmbedder("small", settingsWith({ url: server.url })) };
  }

  test("asks for floats, and for no size unless one is set", async () => {
    const { server, embedder } = await setUp();
    await embedder.embedQuery("cart", new Run());
    expect(server.received[0].body).toEqual({ model: "small", input: ["cart"], encoding_format: "float" });
  });

  test.each([0, 7, undefined])("does not trust a reply whose every index is %s", async (index) => {
    const { server, embedder } = await setUp();
    server.next(withResults((results) => results.map((result) => ({ ...(result as object), index }))));
    expect((await embed(embedder, some(3))).tally).toEqual(allOf(3));
    expect(server.received).toHaveLength(2);
  });

  test("holds a call to the first size that it saw", async () => {
    const { server, embedder } = await setUp();
    server.next(undefined);
    server.always(withVectors((vector) => vector.slice(1)));
    const { vectors, error } = await embed(embedder, some(100));
    expect(vectors.size).toBe(32);
    expect(error.message).toContain("127 dimensions instead of 128");
  });
});

test.each([
  ["gemini-embedding-2", ["task: code retrieval | query: cart", "title: none | text: cart"], []],
  ["gemini-embedding-001", ["cart", "cart"], ["CODE_RETRIEVAL_QUERY", "RETRIEVAL_DOCUMENT"]],
])("%s is told its task in its own way", async (model, texts, tasks) => {
  const server = await geminiStandIn();
  const embedder = geminiEmbedder(`models/${model}`, settingsWith({ url: server.url }));
  await embedder.embedQuery("cart", new Run());
  await embed(embedder, ["cart"]);
  expect(server.received.flatMap(({ body }) => body.requests)).toEqual(
    texts.map((text, i) => ({
      model: `models/${model}`,
      content: { parts: [{ text }] },
      taskType: tasks[i],
      outputDimensionality: 768,
    })),
  );
});

describe("servers of the OpenAI kind", () => {
  async function setUp(options: EmbedderOptions = {}) {
    const server = await openAiStandIn({ dimensions: SIZE, ...options });
    const embedder = openAiEmbedder("a", settingsWith({ url: server.url }));
    const expectEmbedded = async (texts: string[]) => {
      expect((await embed(embedder, texts)).tally).toEqual(allOf(texts.length));
    };
    return { server, embedder, expectEmbedded };
  }
  const withIndexes = (change: (index: number) => unknown) =>
    withResults((results) => results.map((result) => ({ ...result, index: change(result.index) })));

  test.each([undefined, null])("an index of 0 may be %s, and no batch is paid for twice", async (none) => {
    const { server, embedder, expectEmbedded } = await setUp();
    server.always(withIndexes((index) => index || none));
    await expectEmbedded(some(40));
    expect(server.texts()).toEqual(some(40));
    expect(await embedder.embedQuery("cart", new Run())).toHaveLength(SIZE);
  });

  test("a server that gives no index at all is soon sent one text at a time", async () => {
    const { server, expectEmbedded } = await setUp();
    server.always(withIndexes(() => undefined));
    await expectEmbedded(some(100));
    expect(server.received.filter(({ texts }) => texts.includes(some(100)[99]))).toHaveLength(1);
  });

  test("a request that is over a minute's quota is divided, and never sent again as it was", async () => {
    const { server, expectEmbedded } = await setUp({ tokensPerMinute: 40 });
    await expectEmbedded([...some(40), "long ".repeat(60)]);
    const refused = server.received.filter(({ status }) => status === 429).map(({ texts }) => texts.join());
    expect(new Set(refused).size).toBe(refused.length);
  });

  test.each([
    ["names no time", { status: 429 }],
    ["calls a small request too large", requestTooLarge(40_000, 100)],
  ])("a quota for each minute is waited out when the reply %s", async (_name, refusal) => {
    const { server, expectEmbedded } = await setUp();
    server.always(() => (waits.reduce((sum, ms) => sum + ms, 0) < 60_000 ? refusal : undefined));
    await expectEmbedded(some(5));
    expect(server.received.every(({ texts }) => texts.length === 5)).toBe(true);
  });
});
