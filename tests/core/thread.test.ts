import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { RepobriefError } from "../../src/core/errors.js";
import { Thread, ThreadLostError } from "../../src/core/thread.js";

const scriptPath = (name) => fileURLToPath(new URL(name, import.meta.url));

function start(script = "thread-worker.mjs") {
  const thread = new Thread(scriptPath(script));
  onTestFinished(() => thread.stop());
  return thread;
}

/** Queues the jobs together, and gives each one's reply or error. */
const outcomes = (thread, jobs, deadlineMs) =>
  Promise.all(jobs.map((job) => thread.run(job, deadlineMs).catch((error) => error)));

test("answers in order, even when an earlier job takes longer", async () => {
  const thread = start();
  const order = [];
  const all = Promise.all([50, 0, 10].map(async (ms) => order.push(await thread.run(["sleep", ms]))));
  expect(thread.load).toBe(3);
  await all;
  expect([order, thread.load]).toEqual([[50, 0, 10], 0]);
});

test.each([
  ["hang", "gave no answer in 1000 ms"],
  ["exit", "exited with code 3"],
  ["trap", "crashed (unreachable)"],
])("a worker's %s fails only that job", async (action, cause) => {
  const earlier = Array(200).fill(["id"]);
  const results = await outcomes(start(), [...earlier, [action], ["id"]], 1000);
  const [lost, laterId] = results.splice(-2);
  expect(results).toEqual(earlier.map(() => expect.any(Number)));
  expect(lost).toBeInstanceOf(ThreadLostError);
  expect(lost.message).toBe(cause);
  expect(laterId).toBeGreaterThan(results[0]);
});

test("a deadline counts neither the worker's start nor the jobs ahead", async () => {
  const thread = start("slow-start-worker.mjs");
  const calls = [thread.run(["echo", 1], 1000), thread.run(["sleep", 1100]), thread.run(["echo", 2], 1000)];
  expect(await Promise.all(calls)).toEqual([1, 1100, 2]);
});

test("an answer counts when only the caller was too busy to hear it", async () => {
  const thread = start();
  await thread.run(["id"]);
  await new Promise((resolve) => setImmediate(resolve));
  const call = thread.run(["echo", 1], 50);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
  expect(await call).toBe(1);
});

test("an endless deadline never passes", async () => {
  expect(await start().run(["sleep", 30], Number.POSITIVE_INFINITY)).toBe(30);
});

test("errors keep their code and hint, and the worker lives on", async () => {
  const [id, failed, refused, laterId] = await outcomes(start(), [
    ["id"],
    ["fail", "EACCES"],
    ["refuse"],
    ["id"],
  ]);
  expect(failed).toMatchObject({ message: "It failed.", code: "EACCES" });
  expect(refused).toBeInstanceOf(RepobriefError);
  expect(refused).toMatchObject({ code: "storage_failed", hint: "Free some space." });
  expect(laterId).toBe(id);
});

test("a job or reply that cannot be copied fails alone", async () => {
  const results = await outcomes(start(), [["echo", () => 1], ["replyWithFunction"], ["echo", 2]]);
  const notCopied = expect.objectContaining({ message: expect.stringContaining("could not be cloned") });
  expect(results).toEqual([notCopied, notCopied, 2]);
});

test("a missing script fails every job", async () => {
  const lost = expect.any(ThreadLostError);
  expect(await outcomes(start("missing.mjs"), [["id"], ["id"]])).toEqual([lost, lost]);
});

test("stop fails what is queued, and a later job starts a new worker", async () => {
  const thread = start();
  const queued = outcomes(thread, [["hang"], ["id"]]);
  await thread.stop();
  expect((await queued).map((error) => error.message)).toEqual(
    Array(2).fill("The worker thread was stopped."),
  );
  expect(await thread.run(["echo", 1])).toBe(1);
});

test("a process waits for a job, but not for an idle thread", () => {
  const program = `
    import { Thread } from ${JSON.stringify(new URL("../../dist/core/thread.js", import.meta.url))};
    const thread = new Thread(${JSON.stringify(scriptPath("thread-worker.mjs"))});
    thread.run(["sleep", 50]).then((reply) => process.stdout.write(String(reply)));`;
  const options = { encoding: "utf8", timeout: 60_000 };
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], options)).toBe("50");
});
