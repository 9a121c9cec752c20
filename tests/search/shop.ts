import { Readable } from "node:stream";
import { runCli } from "../../src/cli/program.js";
import { type Files, newService, repository, type Workspace } from "../support/workspace.js";

/** A small application with reviews, and invoices that have nothing to do with them. */
export const SHOP: Files = {
  "package.json": '{ "name": "shop" }\n',
  "CONTRIBUTING.md": "# Contributing\n\nFork it first.\n\n## Code style\n\nPrefer small functions.\n",
  ".prettierrc": '{ "semi": true }\n',
  "tools/scraper/.prettierrc": '{ "semi": false }\n',
  "config/app.yaml": "moderation:\n  review_queue: strict\n",
  "docs/moderation.md": "# Moderation\n\nA moderator reads each review before it is published.\n",
  "prisma/schema.prisma": "model Review {\n  id Int @id\n  rating Int\n  body String\n}\n",
  "db/migrations/001_reviews.sql":
    "CREATE TABLE reviews (\n  id integer PRIMARY KEY,\n  rating integer\n);\n",
  "db/migrations/002_invoices.sql":
    "CREATE TABLE invoices (\n  id integer PRIMARY KEY,\n  total integer\n);\n",
  "src/models/review.ts": "export interface Review {\n  id: number;\n  rating: number;\n  body: string;\n}\n",
  "src/models/invoice.ts": "export interface Invoice {\n  id: number;\n  total: number;\n}\n",
  "src/lib/errors.ts": "export class NotFoundError extends Error {\n  readonly status = 404;\n}\n",
  "src/lib/bounds.ts": `export function validateBounds(value: number, most: number): void {
  if (value > most) throw new RangeError("too large");
}
`,
  "src/reviews/store.ts": `import type { Review } from "../models/review";

const rows = new Map<number, Review>();

export function saveReviewRating(review: Review, rating: number): Review {
  rows.set(review.id, { ...review, rating });
  return review;
}
`,
  "src/reviews/service.ts": `import { validateBounds } from "../lib/bounds";
import { NotFoundError } from "../lib/errors";
import type { Review } from "../models/review";
import { saveReviewRating } from "./store";

/** Lets the author edit the rating of a review. */
export function editReviewRating(review: Review | undefined, rating: number): Review {
  if (!review) throw new NotFoundError("no such review");
  validateBounds(rating, 5);
  return saveReviewRating(review, rating);
}
`,
  "src/http/reviews.ts": `import express from "express";
import { editReviewRating } from "../reviews/service";
import { requireReviewAuthor } from "./middleware/author";

export const router = express.Router();

router.put("/reviews/:id/rating", requireReviewAuthor, (req, res) => {
  res.json(editReviewRating(req.review, req.body.rating));
});
`,
  "src/http/middleware/author.ts": `export function requireReviewAuthor(req, res, next) {
  if (req.user !== req.review.author) return res.sendStatus(403);
  next();
}
`,
  "src/http/invoices.ts": `import express from "express";

export const router = express.Router();

router.get("/invoices/:id", (req, res) => {
  res.json(req.invoice);
});
`,
  "src/jobs/nightly.ts": `import { editReviewRating as amend } from "../reviews/service";

export function runNightly(items) {
  for (const item of items) amend(item, 1);
}
`,
  "src/billing/tax.ts": `export class TaxError extends Error {}

export function validateTaxId(id: string): void {
  if (id === "") throw new TaxError();
}
`,
  "src/ui/ReviewCard.tsx": `export function ReviewCard({ review }) {
  return <p>{review.rating}</p>;
}
`,
  "src/ui/InvoiceRow.tsx": `export function InvoiceRow({ invoice }) {
  return <td>{invoice.total}</td>;
}
`,
  "tests/service.test.ts": `import { editReviewRating } from "../src/reviews/service";

test("edits a review", () => {
  expect(editReviewRating({ id: 1 }, 3).id).toBe(1);
});
`,
  "tests/jobs.test.ts": `import { runNightly } from "../src/jobs/nightly";

test("runs", () => {
  expect(runNightly([])).toBeUndefined();
});
`,
  "tests/tax.test.ts": `import { validateTaxId } from "../src/billing/tax";

test("refuses nothing", () => {
  expect(() => validateTaxId("")).toThrow();
});
`,
};

export function commitAs(workspace: Workspace, message: string, files: Files) {
  workspace.write(files).git("add", "-A");
  workspace.git("commit", "-q", "-m", message);
  return workspace;
}

export function shop() {
  return repository().commit(SHOP);
}

export function searchIn(workspace: Workspace, query: string, request = {}, service = newService()) {
  return service.search(workspace.root, { query, ...request });
}

export function pathsOf({ results }): string[] {
  return [...new Set<string>(results.map(({ path }) => path))];
}

export async function cli(workspace: Workspace, args: string[], input = "") {
  const written = { stdout: "", stderr: "" };
  const output = (name) => ({ write: (text) => (written[name] += text) });
  const stdin = Readable.from([Buffer.from(input)]);
  const streams = { stdin, stdout: output("stdout"), stderr: output("stderr"), env: {} };
  return { code: await runCli([...args, "-C", workspace.root], streams), ...written };
}
