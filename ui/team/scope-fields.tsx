import { type ReactNode, useId } from "react";
import { useWorkspace } from "../api/client.js";
import { TextField } from "../parts/controls.js";
import { listOf } from "../state/address.js";
import { edit, useRoute } from "../state/route.js";
import { useHasTeam, useIsOfTeam, useTeam } from "./scope.js";

const SUGGESTED = 50;

/** Chooses between the workspace and the team index. It shows nothing if no team index is configured. */
export function ScopeFields(): ReactNode {
  const [workspace, hasTeam, isOfTeam] = [useWorkspace(), useHasTeam(), useIsOfTeam()];
  if (!hasTeam && !isOfTeam) return null;
  return (
    <div className="scope">
      {workspace !== "" && (
        <fieldset className="field">
          <legend>Look in</legend>
          <div className="segments">
            <button type="button" aria-pressed={!isOfTeam} onClick={() => edit({ team: "" })}>
              Workspace
            </button>
            <button type="button" aria-pressed={isOfTeam} onClick={() => edit({ team: "1" })}>
              Team
            </button>
          </div>
        </fieldset>
      )}
      {isOfTeam && <ReposField />}
    </div>
  );
}

function ReposField(): ReactNode {
  const [{ repos }, { data }, id] = [useRoute(), useTeam(), useId()];
  // A suggestion replaces the whole field, so each starts with the names that are already typed.
  const [, before = "", typed = ""] = /^(.*?)([^\s,]*)$/s.exec(repos) ?? [];
  const names = (data?.repos ?? [])
    .map(({ name }) => name)
    .filter((name) => name.includes(typed) && !listOf(repos).includes(name));
  return (
    <>
      <TextField
        label="Repositories"
        placeholder="All"
        list={id}
        value={repos}
        onText={(text) => edit({ repos: text })}
      />
      <datalist id={id}>
        {names.slice(0, SUGGESTED).map((name) => (
          <option key={name} value={before + name} />
        ))}
      </datalist>
    </>
  );
}
