// A JSON list of issues, as `gh issue list --json number,title,body` prints it.

import type { ListReader } from "proofloop/sdk";
import { entriesOf, field, jsonOf, markOf, said, titleOf } from "./support/json.ts";
import { priorityOf, stateOf } from "./support/status.ts";

export const issues: ListReader = {
  name: "issues",
  files: ["*"],
  read({ text }) {
    const root = jsonOf(text);
    if (root?.type !== "array") return undefined;
    return entriesOf(root).map((entry) => ({
      id: said(entry, "number", "id"),
      title: titleOf(text, entry, "title", "claim"),
      text: said(entry, "body", "description"),
      ...stateOf(said(entry, "state", "status")),
      priority: priorityOf(said(entry, "priority")),
      marks: [
        ...(field(entry, "state") ? [markOf(entry, "state", "closed", "open")] : []),
        ...(field(entry, "status") ? [markOf(entry, "status", "done", "open")] : []),
      ],
    }));
  },
};
