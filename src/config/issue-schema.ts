import * as z from "zod";
import { RepobriefError } from "../core/errors.js";
import type { Issue } from "../core/issue.js";

// Few commands read an issue, so these schemas are built on first use.

const text = z.lazy(() =>
  z.string("expected text").transform((each) => each.replaceAll("\r\n", "\n").toWellFormed()),
);
const optional = z.lazy(() => text.nullish().transform((each) => each ?? undefined));

export const commentsSchema: z.ZodType<Issue["comments"]> = z.lazy(() => {
  const person = z.object({ login: optional }).nullish();
  return z
    .array(
      z.object({ body: optional, author: person, user: person }, "expected a comment"),
      "expected a list of comments",
    )
    .transform((comments) =>
      comments.map(({ body = "", author, user }) => ({ author: (author ?? user)?.login, body })),
    );
});

/** Parses a `GitHubIssue`. */
const issueSchema = z.lazy(() =>
  z
    .looseObject(
      {
        number: z.int("expected the issue's number").positive("expected the issue's number").optional(),
        title: text,
        body: optional,
        state: optional,
        labels: z
          .array(
            z.union([text, z.object({ name: optional })], "expected a label"),
            "expected a list of labels",
          )
          .nullish(),
        html_url: optional,
        url: optional,
        updated_at: optional,
        updatedAt: optional,
        comments: z.union([z.number(), commentsSchema], "expected a list of comments").nullish(),
      },
      "expected one issue, with its title",
    )
    .transform(
      (given): Issue => ({
        number: given.number ?? 0,
        title: given.title,
        body: given.body ?? "",
        state: given.state?.trim().toLowerCase(),
        labels:
          given.labels?.flatMap((label) => (typeof label === "string" ? label : (label.name ?? []))) ?? [],
        url: given.html_url ?? given.url,
        updatedAt: given.updated_at ?? given.updatedAt,
        comments: Array.isArray(given.comments) ? given.comments : [],
      }),
    ),
);

/** Validates an issue and converts it. An error starts with `source`, which says where the issue came from. */
export function toIssue(given: unknown, source: string): Issue {
  const { data, error } = issueSchema.safeParse(given);
  if (data) return data;
  const { path = [], message } = error.issues[0] ?? {};
  const hint = "Give what `gh issue list --json number,title,body,state,labels,url` or GitHub's API writes.";
  throw new RepobriefError(
    "invalid_request",
    `${[source, ...path.slice(0, 1)].join(", ")}: ${message}.`,
    hint,
  );
}
