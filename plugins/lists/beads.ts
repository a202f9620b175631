// Beads: an export with an issue on each line, or the list that `bd list --json` prints.

import type { ListReader, WorkItem } from "proofloop/sdk";
import type { Node } from "./support/json.ts";
import { entriesOf, field, jsonOf, markOf, paragraphs, said, textOf, titleOf } from "./support/json.ts";
import { priorityOf, stateOf } from "./support/status.ts";

const PROSE = ["description", "body", "design", "acceptance_criteria", "notes"];
const STATUSES = ["open", "in_progress", "blocked", "deferred", "closed", "tombstone"];

const statusOf = (issue: Node | undefined): string => said(issue, "status")?.toLowerCase() ?? "";

/** An export also holds templates, and records of other kinds. */
const isIssue = (record: Node): boolean =>
  said(record, "is_template") !== "true" && (said(record, "_type") ?? "issue") === "issue";

const areBeads = (issues: Node[]): boolean =>
  issues.some((issue) => field(issue, "issue_type")) ||
  issues.every((issue) => said(issue, "id") && said(issue, "title") && STATUSES.includes(statusOf(issue)));

const linked = (issue: Node | undefined, type: string): string[] =>
  entriesOf(field(issue, "dependencies"))
    .filter((link) => (said(link, "type", "dependency_type")?.toLowerCase() ?? "blocks") === type)
    .map((link) => said(link, "depends_on_id", "id") ?? textOf(link));

function itemsOf(text: string, issues: Node[]): WorkItem[] {
  const byId = new Map(issues.map((issue) => [said(issue, "id") ?? "", issue]));
  const children = Map.groupBy(byId.keys(), (id) => linked(byId.get(id), "parent-child")[0]);
  const hasLines = /^\s*\{/.test(text);
  return issues.map((issue) => {
    const [id, status, [parentId]] = [said(issue, "id"), statusOf(issue), linked(issue, "parent-child")];
    const parent = parentId === undefined ? undefined : byId.get(parentId);
    const blockers = [...linked(issue, "blocks"), ...linked(parent, "blocks")].filter((other) => other !== parentId);
    const { done, leftOut } = stateOf(status);
    return {
      id,
      title: titleOf(text, issue, "title"),
      text: paragraphs(issue, PROSE),
      context: parent && `Part of: ${said(parent, "title")}`,
      done,
      // An issue that only waits for others gets its turn after them.
      leftOut:
        (status === "blocked" && blockers.length > 0 ? undefined : leftOut) ??
        (statusOf(parent) === "deferred" ? `part of ${parentId}, which is deferred` : undefined),
      priority: priorityOf(said(issue, "priority")),
      // An epic is judged, and closed, after its issues.
      needs: [...blockers, ...((id && children.get(id)) || [])],
      marks: [markOf(issue, "status", "closed", "open")],
      entry: hasLines ? `${text.slice(issue.offset, issue.offset + issue.length)}\n` : undefined,
    };
  });
}

export const beads: ListReader = {
  name: "beads",
  files: ["*"],
  read({ text }) {
    const root = jsonOf(text);
    const issues = (root?.type === "object" ? [root] : entriesOf(root)).filter(isIssue);
    const present = issues.filter((issue) => statusOf(issue) !== "tombstone");
    return issues.length > 0 && areBeads(issues) ? itemsOf(text, present) : undefined;
  },
};
