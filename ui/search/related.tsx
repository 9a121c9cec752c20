import type { ReactNode } from "react";
import type { Replies } from "../api/client.js";
import { escapeControls, formatAge } from "../parts/wording.js";

/** Lists the commits and issues that are similar to the query. */
export function Related({ reply: { commits, issues } }: { reply: Replies["search"] }): ReactNode {
  const groups = {
    "Similar commits": commits.map(({ id, subject, author, time }) => ({
      id: id.slice(0, 8),
      title: subject,
      note: `${author}, ${formatAge(time)}`,
    })),
    "Related issues": issues.map(({ number, title, state }) => ({
      id: `#${number}`,
      title,
      note: state ?? "",
    })),
  };
  return Object.entries(groups)
    .filter(([, items]) => items.length > 0)
    .map(([heading, items]) => (
      <section key={heading}>
        <h2 className="heading">{heading}</h2>
        <ul className="related">
          {items.map(({ id, title, note }) => (
            <li key={id}>
              <code>{id}</code> {escapeControls(title)} <span className="muted">{escapeControls(note)}</span>
            </li>
          ))}
        </ul>
      </section>
    ));
}
