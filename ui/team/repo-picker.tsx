import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Failure, Loading } from "../parts/notices.js";
import { formatNumber, plural } from "../parts/wording.js";
import { listOf } from "../state/address.js";
import { edit, useRoute } from "../state/route.js";
import { useTeam } from "./scope.js";

const SHOWN = 200;

/** Lists the team's repositories, in place of the file tree. */
export function RepoPicker(): ReactNode {
  const [{ data, error, refetch }, chosen] = [useTeam(), listOf(useRoute().repos)];
  const [find, setFind] = useState("");
  const repos =
    data?.repos.filter(({ name }) => name.toLowerCase().includes(find.trim().toLowerCase())) ?? [];
  const toggle = (name: string): void =>
    edit({
      repos: (chosen.includes(name) ? chosen.filter((each) => each !== name) : [...chosen, name]).join(", "),
    });
  return (
    <>
      <div className="pane-head">
        <div className="search-box">
          <Search />
          <input
            type="search"
            aria-label="Find a repository"
            placeholder="Find a repository"
            value={find}
            onChange={({ target }) => setFind(target.value)}
          />
        </div>
      </div>
      <Failure error={error} retry={refetch} />
      {!data && !error && <Loading title="Listing the repositories…" />}
      <ul className="repos" aria-label="Repositories to draw on">
        {repos.slice(0, SHOWN).map(({ name, files, isLocal }) => (
          <li key={name}>
            <label>
              <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
              <span className="repo-name">{name}</span>
              <span className="muted">{isLocal ? "your files" : plural(files, "file")}</span>
            </label>
          </li>
        ))}
        {repos.length > SHOWN && <li className="muted">and {formatNumber(repos.length - SHOWN)} more</li>}
        {data && repos.length === 0 && (
          <li className="muted">{find ? "None has that in its name." : "Nothing has been pushed yet."}</li>
        )}
      </ul>
    </>
  );
}
