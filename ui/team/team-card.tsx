import type { ReactNode } from "react";
import { sum } from "../../src/core/collections.js";
import { noticesOf } from "../../src/core/notice.js";
import { formatBytes } from "../../src/text/wording.js";
import { Failure, Loading, Warnings } from "../parts/notices.js";
import { formatAge, formatNumber } from "../parts/wording.js";
import { useTeam } from "./scope.js";

const SHOWN = 50;

export function TeamCard(): ReactNode {
  const { data, error, refetch } = useTeam();
  const latest = data?.repos.toSorted((a, b) => b.pushedAt - a.pushedAt) ?? [];
  return (
    <section className="card" aria-label="Team index">
      <h2 className="heading">
        Team index {data && <span className="count">{formatNumber(latest.length)}</span>}
      </h2>
      <Failure error={error} retry={refetch} />
      <Warnings notices={noticesOf(data)} />
      {!data && !error && <Loading title="Listing the repositories…" />}
      {data && (
        <p className="muted">
          {latest.length === 0
            ? "Nothing has been pushed yet."
            : `${formatBytes(sum(latest, ({ bytes }) => bytes))} of text. Files are found by their words${data.hasKnn ? " and by meaning" : ", as the cluster has no k-NN"}. The latest pushes:`}
        </p>
      )}
      {latest.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>Repository</th>
              <th className="wide-only">Commit</th>
              <th className="number">Files</th>
              <th className="number">Pushed</th>
            </tr>
          </thead>
          <tbody>
            {latest.slice(0, SHOWN).map(({ name, commit, files, pushedAt }) => (
              <tr key={name}>
                <td className="repo-name">{name}</td>
                <td className="wide-only">
                  <code>{commit.slice(0, 8)}</code>
                </td>
                <td className="number">{formatNumber(files)}</td>
                <td className="number muted">{formatAge(pushedAt)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
