import { type ReactNode, useState } from "react";
import { sum } from "../../src/core/collections.js";
import type { Signal } from "../../src/rank/weights.js";
import { SIGNALS } from "../../src/retrieve/signals.js";
import { Bar } from "../parts/controls.js";
import { plural } from "../parts/wording.js";

const FIRST_SHOWN = 8;

/** Shows the signals that add up to a score. The small signals share one row until it is expanded. */
export function ScoreParts({ signals }: { signals: readonly Signal[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const bySize = signals
    .filter(({ value }) => value !== 0)
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
  const shown = bySize.slice(0, showsAll ? undefined : FIRST_SHOWN).sort((a, b) => b.value - a.value);
  const [rest, largest] = [bySize.slice(shown.length), Math.abs(bySize[0]?.value ?? 1)];
  return (
    <table className="score" aria-label="How the score adds up">
      <thead>
        <tr>
          <th>Signal</th>
          <th className="number">Measure × weight</th>
          <th className="number" colSpan={2}>
            Adds
          </th>
        </tr>
      </thead>
      <tbody>
        {shown.map(({ name, measure, weight, value }) => (
          <tr key={name} className={value < 0 ? "off" : undefined}>
            <td>
              {name} <span className="muted reason">{SIGNALS[name]?.reason}</span>
            </td>
            <td className="number muted">
              {measure.toFixed(2)} × {weight.toFixed(2)}
            </td>
            <td className="score-bar">
              <Bar share={Math.abs(value) / largest} />
            </td>
            <td className="number">{value.toFixed(2)}</td>
          </tr>
        ))}
        {rest.length > 0 && (
          <tr>
            <td colSpan={3}>
              <button type="button" className="link" onClick={() => setShowsAll(true)}>
                {plural(rest.length, "smaller signal")}
              </button>
            </td>
            <td className="number">{sum(rest, ({ value }) => value).toFixed(2)}</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}
