import { useMutation, useQuery } from "@tanstack/react-query";
import { Save, Trash2, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatChoice } from "../../src/core/choices.js";
import { api, queryClient, type Replies, useWorkspace } from "../api/client.js";
import { Confirm, Dialog, IconButton, TextField } from "../parts/controls.js";
import { Failure } from "../parts/notices.js";
import { Path } from "../parts/path.js";
import type { Route } from "../state/address.js";
import { MODE_LABELS, without } from "../state/choices.js";
import { edit, go, useRoute } from "../state/route.js";

type Saved = Replies["getSelections"];

function sameChoices(a: Route["choices"], b: Route["choices"]): boolean {
  return a.map(formatChoice).sort().join("\0") === b.map(formatChoice).sort().join("\0");
}

/** The present choices, and the selections that they can be saved as or taken from. */
export function SelectionBar(): ReactNode {
  const [workspace, { choices, selection }] = [useWorkspace(), useRoute()];
  const [asking, setAsking] = useState<"name" | "delete">();
  const queryKey = ["selections", workspace];
  // The command can change them too, and no event tells of that.
  const listing = useQuery({
    queryKey,
    queryFn: () => api.page.getSelections.query({ workspace }),
    staleTime: 0,
    enabled: workspace !== "",
  });
  const settle = (reply: Saved, name: string): void => {
    queryClient.setQueryData(queryKey, reply);
    edit({ selection: name });
    setAsking(undefined);
  };
  const deleting = useMutation({
    mutationFn: () => api.page.deleteSelection.mutate({ workspace, name: selection }),
    onSuccess: (reply) => settle(reply, ""),
  });
  const saved = listing.data?.selections ?? [];
  const current = saved.find(({ name }) => name === selection);
  const isChanged = current && !sameChoices(current.choices, choices);
  const load = (name: string): void =>
    go({ selection: name, choices: saved.find((each) => each.name === name)?.choices ?? choices });
  return (
    <section className="selection" aria-label="Selection">
      <div className="selection-head">
        <h2 className="heading">
          Selection <span className="count">{choices.length}</span>{" "}
          {isChanged && <span className="count">changed</span>}
        </h2>
        {choices.length > 0 && (
          <button type="button" className="link" onClick={() => go({ choices: [], selection: "" })}>
            Reset
          </button>
        )}
      </div>
      <ul className="chosen">
        {choices.map(({ path, mode }) => (
          <li key={path}>
            <Path path={path || "All files"} />
            <span className={`tag ${mode}`}>{MODE_LABELS[mode]}</span>
            <IconButton
              icon={X}
              label={`Remove ${path || "all files"} from the selection`}
              onClick={() => edit({ choices: without(choices, path) })}
            />
          </li>
        ))}
      </ul>
      <Failure error={listing.error ?? deleting.error} />
      <div className="saved" hidden={workspace === ""}>
        <select
          aria-label="Saved selections"
          value={current?.name ?? ""}
          disabled={saved.length === 0}
          onChange={({ target }) => load(target.value)}
        >
          <option value="">{saved.length === 0 ? "None saved" : "Load a saved one…"}</option>
          {saved.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
        {current && (
          <IconButton icon={Trash2} label={`Delete ${current.name}`} onClick={() => setAsking("delete")} />
        )}
        <button type="button" disabled={choices.length === 0} onClick={() => setAsking("name")}>
          <Save /> Save
        </button>
      </div>
      {asking === "name" && (
        <SaveDialog
          taken={saved.map(({ name }) => name)}
          onSaved={settle}
          onClose={() => setAsking(undefined)}
        />
      )}
      {asking === "delete" && (
        <Confirm
          title={`Delete ${selection}?`}
          action="Delete"
          onConfirm={deleting.mutate}
          onClose={() => setAsking(undefined)}
        >
          Commands that name it will fail. What is chosen on this page stays.
        </Confirm>
      )}
    </section>
  );
}

function SaveDialog({
  taken,
  onSaved,
  onClose,
}: {
  taken: readonly string[];
  onSaved(reply: Saved, name: string): void;
  onClose(): void;
}): ReactNode {
  const [workspace, { choices, selection }] = [useWorkspace(), useRoute()];
  const [text, setText] = useState(selection);
  const name = text.trim().normalize();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => api.page.saveSelection.mutate({ workspace, name, choices }),
    onSuccess: (reply) => onSaved(reply, name),
  });
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    mutate();
  };
  return (
    <Dialog title="Save the selection" onClose={onClose}>
      <form onSubmit={submit}>
        <TextField label="Name" required value={text} onText={setText} />
        <p className="muted">
          In a terminal, <code>repobrief pack --selection NAME</code> uses it. The task and the budget are not
          saved.
        </p>
        <Failure error={error} />
        <div className="dialog-actions">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="primary" disabled={isPending}>
            {taken.includes(name) ? "Replace" : "Save"}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
