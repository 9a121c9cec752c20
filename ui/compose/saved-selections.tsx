import { useMutation, useQuery } from "@tanstack/react-query";
import { Save, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Choice, SavedSelection } from "../../src/core/choices.js";
import { api, queryClient, type Replies, useWorkspace } from "../api/client.js";
import { Confirm, Dialog, IconButton, TextField } from "../parts/controls.js";
import { Failure, NotDone } from "../parts/notices.js";
import { choose } from "../state/draft.js";
import { moved, useFollowed } from "../state/followed.js";
import { edit, useRoute } from "../state/route.js";

type Saved = Replies["getSelections"];

const NONE: readonly Choice[] = [];

function keyOf(choices: readonly Choice[]): string {
  return JSON.stringify(choices.map(({ path, mode }) => `${path}=${mode}`).sort());
}

function remember(workspace: string, reply: Saved): void {
  queryClient.setQueryData(["selections", workspace], reply);
}

/** The command can change the saved selections without any event, so each action reads them again first. */
async function readSaved(workspace: string, name: string): Promise<SavedSelection | undefined> {
  const reply = await api.page.getSelections.query({ workspace });
  remember(workspace, reply);
  return reply.selections.find((each) => each.name === name);
}

/** Loads, saves and deletes named selections. */
export function SavedSelections(): ReactNode {
  const [workspace, { choices, selection }] = [useWorkspace(), useRoute()];
  const [openDialog, setOpenDialog] = useState<"name" | "delete">();
  const listing = useQuery({
    queryKey: ["selections", workspace],
    queryFn: () => api.page.getSelections.query({ workspace }),
    staleTime: 0,
  });
  const settle = (reply: Saved, name: string): void => {
    remember(workspace, reply);
    edit({ selection: name });
    setOpenDialog(undefined);
  };
  const deleting = useMutation({
    mutationFn: (name: string) => api.page.deleteSelection.mutate({ workspace, name }),
    onSuccess: (reply) => settle(reply, ""),
  });
  const loading = useMutation({
    async mutationFn(name: string): Promise<void> {
      const found = await readSaved(workspace, name);
      if (!found) throw new Error(`${name} has been deleted.`);
      choose(() => found.choices, name);
    },
  });
  const saved = listing.data?.selections ?? [];
  const current = saved.find(({ name }) => name === selection);
  const own = current?.choices ?? NONE;
  const { followed } = useFollowed(own);
  const isChanged = current && ![own, moved(own, followed)].some((each) => keyOf(each) === keyOf(choices));
  const blank = isChanged
    ? `${current.name}, changed`
    : saved.length === 0
      ? "None saved"
      : "Load a saved one…";
  return (
    <>
      <Failure error={listing.error} />
      <NotDone what="The selection was not loaded." action={loading} />
      <NotDone what="The selection was not deleted." action={deleting} />
      <div className="saved">
        <select
          aria-label="Saved selections"
          // A changed selection is not shown as the chosen option, so that choosing it loads it again.
          value={current && !isChanged ? current.name : ""}
          disabled={saved.length === 0}
          onChange={({ target }) => (target.value ? loading.mutate(target.value) : edit({ selection: "" }))}
        >
          <option value="">{blank}</option>
          {saved.map(({ name }) => (
            <option key={name} value={name}>
              {name}
            </option>
          ))}
        </select>
        {current && (
          <IconButton
            icon={Trash2}
            label={`Delete ${current.name}`}
            onClick={() => setOpenDialog("delete")}
          />
        )}
        <button type="button" disabled={choices.length === 0} onClick={() => setOpenDialog("name")}>
          <Save /> Save
        </button>
      </div>
      {openDialog === "name" && (
        <SaveDialog saved={saved} onSaved={settle} onClose={() => setOpenDialog(undefined)} />
      )}
      {openDialog === "delete" && (
        <Confirm
          title={`Delete ${selection}?`}
          action="Delete"
          onConfirm={() => deleting.mutate(selection)}
          onClose={() => setOpenDialog(undefined)}
        >
          Commands that name it will fail. What is chosen on this page stays.
        </Confirm>
      )}
    </>
  );
}

function SaveDialog({
  saved,
  onSaved,
  onClose,
}: {
  saved: readonly SavedSelection[];
  onSaved(reply: Saved, name: string): void;
  onClose(): void;
}): ReactNode {
  const [workspace, { choices, selection }] = [useWorkspace(), useRoute()];
  const [text, setText] = useState(selection);
  const name = text.trim().normalize();
  const known = saved.find((each) => each.name === name);
  const saving = useMutation({
    async mutationFn(): Promise<void> {
      const now = await readSaved(workspace, name);
      if (now && now.updatedAt !== known?.updatedAt)
        throw new Error(`${name} has been saved elsewhere meanwhile. Replace it, or give another name.`);
      onSaved(await api.page.saveSelection.mutate({ workspace, name, choices }), name);
    },
  });
  const submit = (event: { preventDefault(): void }): void => {
    event.preventDefault();
    saving.mutate();
  };
  return (
    <Dialog title="Save the selection" onClose={onClose}>
      <form onSubmit={submit}>
        <TextField label="Name" required value={text} onText={setText} />
        <p className="muted">
          In a terminal, <code>repobrief pack --selection NAME</code> uses it. The task and the budget are not
          saved.
        </p>
        <NotDone what="The selection was not saved." action={saving} />
        <div className="dialog-actions">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" className="primary" disabled={saving.isPending}>
            {known ? "Replace" : "Save"}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
