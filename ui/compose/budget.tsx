import type { ReactNode } from "react";
import { formatNumber, percent, plural } from "../parts/wording.js";
import type { Preview } from "./use-preview.js";

const SHARES = [
  ["source", "Source"],
  ["signatures", "Signatures"],
  ["fileMap", "File map"],
  ["task", "Task"],
] as const;

export function Budget({
  preview: { totalTokens, maxTokens, tokenizer, breakdown },
  rest = "Markup and notes",
}: {
  preview: Preview;
  /** The label for the tokens that belong to no other share. */
  rest?: string;
}): ReactNode {
  const whole = maxTokens ?? totalTokens;
  const shares = [...SHARES, ["other", rest] as const].map(([key, label]) => ({
    key,
    label,
    tokens: breakdown?.tokens[key] ?? 0,
  }));
  return (
    <div className="budget">
      <p className="budget-total" role="status">
        <span>
          <strong>{formatNumber(totalTokens)}</strong>{" "}
          {maxTokens === undefined ? "tokens, with no budget" : `of ${plural(maxTokens, "token")}`}
        </span>
        <span className="muted">{tokenizer}</span>
      </p>
      <div className="budget-bar">
        {shares.map(({ key, label, tokens }) => (
          <span
            key={key}
            className={`share-${key}`}
            style={{ width: `${(tokens / whole) * 100}%` }}
            title={`${label}: ${percent(tokens / whole)}`}
          />
        ))}
      </div>
      <ul className="legend">
        {[...shares, { key: "free", label: "Free", tokens: whole - totalTokens }]
          .filter(({ tokens }) => tokens > 0)
          .map(({ key, label, tokens }) => (
            <li key={key}>
              <span className={`swatch share-${key}`} />
              {label} <span className="muted">{formatNumber(tokens)}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}
