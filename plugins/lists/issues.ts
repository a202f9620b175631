// A JSON list of issues, as `gh issue list --json number,title,body` prints it.

import type { ListReader } from "proofloop/sdk";
import { doneWordOf, entriesOf, jsonOf, markOf, needsOf, paragraphs, said, titleOf } from "./support/json.ts";
import { priorityOf, stateOf } from "./support/status.ts";

const PROSE = ["body", "description", "details", "acceptanceCriteria", "steps", "testStrategy"];

export const issues: ListReader = {
  name: "issues",
  files: ["*"],
  read({ text }) {
    const root = jsonOf(text);
    if (root?.type !== "array") return undefined;
    const entries = entriesOf(root);
    const closing = {
      state: doneWordOf(entries, "state") ?? "closed",
      status: doneWordOf(entries, "status") ?? "done",
    };
    return entries.map((entry) => ({
      id: said(entry, "number", "id"),
      title: titleOf(text, entry, "title", "claim"),
      text: paragraphs(entry, PROSE),
      ...stateOf(said(entry, "state", "status")),
      priority: priorityOf(said(entry, "priority")),
      needs: needsOf(entry),
      marks: Object.entries(closing).flatMap(([name, word]) =>
        said(entry, name) ? markOf(entry, name, word, "open") : [],
      ),
    }));
  },
};
