import type { ReactNode } from "react";
import { RETRIEVER_NAMES, type RetrieverName } from "../../src/config/names.js";
import { CHUNK_TYPES } from "../../src/core/outline.js";
import { Picker, TextField } from "../parts/controls.js";
import { listOf } from "../state/address.js";
import { edit, useRoute } from "../state/route.js";
import { ScopeFields } from "../team/scope-fields.js";

export const RETRIEVER_NOTES: Readonly<Record<RetrieverName, string>> = {
  keyword: "By the query's words and names",
  semantic: "By meaning",
  graph: "By imports and calls",
  local: "By what is open or uncommitted",
  history: "By commits that are like the query",
};

export function Filters(): ReactNode {
  const { type, dir, kind, retrievers } = useRoute();
  const isOn = (name: RetrieverName): boolean => retrievers === "" || listOf(retrievers).includes(name);
  const toggle = (name: RetrieverName): void => {
    const next = RETRIEVER_NAMES.filter((each) => isOn(each) !== (each === name));
    // Turning the last retriever off gives empty text too, which turns all of them on again.
    edit({ retrievers: next.length === RETRIEVER_NAMES.length ? "" : next.join(",") });
  };
  return (
    <div className="filters">
      <ScopeFields />
      <TextField
        label="File types"
        placeholder="ts, python"
        value={type}
        onText={(text) => edit({ type: text })}
      />
      <TextField label="Folder" placeholder="Any" value={dir} onText={(text) => edit({ dir: text })} />
      <Picker
        label="Kind"
        blank="Any"
        options={CHUNK_TYPES}
        value={kind}
        onChange={(value) => edit({ kind: value })}
      />
      <fieldset className="field">
        <legend>Retrievers</legend>
        <div className="segments">
          {RETRIEVER_NAMES.map((name) => (
            <button
              key={name}
              type="button"
              title={RETRIEVER_NOTES[name]}
              aria-pressed={isOn(name)}
              onClick={() => toggle(name)}
            >
              {name}
            </button>
          ))}
        </div>
      </fieldset>
    </div>
  );
}
