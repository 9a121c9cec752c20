import { expect, test } from "vitest";
import { mineCases } from "../../bench/retrieval/mine/commits.js";
import { NETWORK_NAMES } from "../../bench/retrieval/networks/examples.js";
import { fitNetworks } from "../../bench/retrieval/networks/fit.js";
import { rowsOf } from "../../bench/retrieval/networks/rows.js";
import { predict } from "../../src/rank/network.js";
import { functions, repository } from "../support/workspace.js";

/** An item is right when exactly one of its two measures is 1, which no weighted sum can tell. */
const examplesIn = (repo, [first, second]) =>
  NETWORK_NAMES.flatMap((network) =>
    Array.from({ length: 40 }, () => ({
      network,
      set: "asks",
      repo,
      answers: 2,
      labels: [0, 1, 1, 0],
      offsets: [0, 0, 0, 0],
      measures: { [first]: [0, 0, 1, 1], [second]: [0, 1, 0, 1] },
    })),
  );
const judge = (network, [first, second]) => [
  ...predict(network, {
    offsets: [0, 0, 0, 0],
    measures: new Map([
      [first, [0, 0, 1, 1]],
      [second, [0, 1, 0, 1]],
    ]),
  }),
];

test("a network learns how measures combine, but not from a repository that is held out, in any order", () => {
  const [ofA, ofB] = [
    ["a1", "a2"],
    ["b1", "b2"],
  ];
  const examples = [...examplesIn("a/a", ofA), ...examplesIn("b/b", ofB)];
  const fit = fitNetworks(examples, 2, 1);
  const without = (repo) => fit.folds.find(({ repos }) => repos.includes(repo)).networks.confidence;
  expect(judge(without("b/b"), ofA).map(Math.round)).toEqual([0, 1, 1, 0]);
  expect(judge(without("a/a"), ofA).map(Math.round)).not.toEqual([0, 1, 1, 0]);
  expect(fitNetworks(examples.toReversed(), 2, 1)).toEqual(fit);
});

test("the chunks of a sweeping change weigh less than those of a usual one", () => {
  const example = examplesIn("a/a", ["a1", "a2"]).find(({ network }) => network === "chunk");
  const { weights } = rowsOf([1, 3, 300].map((editedChunks) => ({ ...example, editedChunks })));
  const [one, three, sweeping] = [0, 4, 8].map((row) => weights[row]);
  expect(three).toBe(one);
  expect(sweeping).toBeCloseTo(one / 100);
});

test("a commit that reads as a task becomes a case, with the lines of its parent", () => {
  const [cart, till] = [functions("cart", 3), functions("till", 3)];
  const workspace = repository().commit({ "cart.ts": cart, "till.ts": till, "cart.test.ts": "" }, "Start");
  const parent = workspace.git("rev-parse", "HEAD").trim();
  workspace.commit(
    {
      "cart.ts": cart.replace("input * 2 + 1", "input * 3"),
      "till.ts": till.replace("\n", "\n  check(input);\n"),
      "cart.test.ts": "test();\n",
      "new.ts": "",
    },
    "fix(cart): triple the total of a large cart (#12)\n\nSigned-off-by: Someone",
  );
  workspace.commit({ "cart.ts": cart, "till.ts": till }, "chore: put the two files back as they were");
  expect(mineCases("shop/shop", workspace.root, 5)).toMatchObject([
    {
      commit: parent,
      query: "triple the total of a large cart",
      gold_files: ["cart.ts", "till.ts"],
      gold_tests: ["cart.test.ts"],
      gold_spans: [
        { path: "cart.ts", start: 9, end: 9 },
        { path: "till.ts", start: 1, end: 1 },
      ],
    },
  ]);
});
