import { type ReactNode, useState } from "react";
import { groupBy } from "../../src/core/collections.js";
import type { Replies } from "../api/client.js";
import { Bar } from "../parts/controls.js";
import { Path } from "../parts/path.js";
import { formatNumber, plural } from "../parts/wording.js";

type Status = Replies["getStatus"];

const FIRST_LANGUAGES = 8;
const [FEW_FILES, FILES_AT_A_TIME] = [5, 100];

export function Languages({ counts }: { counts: Status["languages"] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const all = Object.entries(counts);
  const [, most = 1] = all[0] ?? [];
  return (
    <section className="card" aria-label="Languages">
      <h2 className="heading">Languages, by files</h2>
      {all.length === 0 && <p className="muted">The workspace has no usable files.</p>}
      <ul className="languages">
        {all.slice(0, showsAll ? undefined : FIRST_LANGUAGES).map(([name, count]) => (
          <li key={name}>
            <span>{name}</span>
            <Bar share={count / most} />
            <span className="number muted">{formatNumber(count)}</span>
          </li>
        ))}
      </ul>
      {all.length > FIRST_LANGUAGES && (
        <button type="button" className="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? "Show fewer" : `Show all ${all.length}`}
        </button>
      )}
    </section>
  );
}

export function Skipped({ skipped, partlyParsed }: Pick<Status, "skipped" | "partlyParsed">): ReactNode {
  const groups = Object.entries({ Skipped: skipped, "Partly read": partlyParsed }).flatMap(([verb, skips]) =>
    Array.from(
      groupBy(skips, ({ reason }) => reason.replace(/ at line \d+/, "")),
      ([reason, group]) => ({ title: `${verb}: ${reason}`, group }),
    ),
  );
  return (
    <section className="card" aria-label="Skipped files">
      <h2 className="heading">Skipped and partly read</h2>
      {groups.length === 0 && <p className="muted">Every file that is not ignored was read in full.</p>}
      {groups.map(({ title, group }) => (
        <SkipGroup key={title} title={title} skips={group} />
      ))}
    </section>
  );
}

function SkipGroup({ title, skips }: { title: string; skips: Status["skipped"] }): ReactNode {
  const [shown, setShown] = useState(FILES_AT_A_TIME);
  return (
    <details className="skips" open={skips.length <= FEW_FILES}>
      <summary>
        {title} <span className="count">{plural(skips.length, "file")}</span>
      </summary>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable. */}
      <ul tabIndex={0} aria-label={title}>
        {skips.slice(0, shown).map(({ path, reason }) => (
          <li key={path}>
            <Path path={path} suffix={/ at line (\d+)/.exec(reason)?.[1]?.replace(/^/, ":")} />
          </li>
        ))}
      </ul>
      {shown < skips.length && (
        <button type="button" className="link" onClick={() => setShown(shown + FILES_AT_A_TIME)}>
          Show more
        </button>
      )}
    </details>
  );
}
