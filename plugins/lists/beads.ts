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

const WAITS = ["blocks", "blockedby", "dependson", "waitsfor"];
const PARENT = ["parentchild"];
/** These say nothing about the order of the work. */
const LOOSE =
  /^(?:relate[ds](?:to)?|discoveredfrom|repliesto|duplicates|supersedes|(?:authored|approved|caused)by|assignedto|attests|tracks|until|validates|delegatedfrom|conditionalblocks)$/;

const linksOf = (issue: Node | undefined): { written: string; type: string; to: string }[] =>
  entriesOf(field(issue, "dependencies")).map((link) => {
    const written = said(link, "type", "dependency_type") ?? "blocks";
    const to = said(link, "depends_on_id", "id") ?? textOf(link);
    return { written, type: written.toLowerCase().replace(/[^a-z]/g, ""), to };
  });

const linked = (issue: Node | undefined, types: string[]): string[] =>
  linksOf(issue).flatMap(({ type, to }) => (types.includes(type) ? to : []));

/** A team may have link types of its own, so one that is not known stops only the issue that may have to wait. */
function unknownLink(issue: Node, byId: Map<string, Node>): string | undefined {
  const link = linksOf(issue).find(
    ({ type, to }) =>
      ![...WAITS, ...PARENT].includes(type) &&
      !LOOSE.test(type) &&
      byId.has(to) &&
      !stateOf(statusOf(byId.get(to))).done,
  );
  return link && `its link to ${link.to} has the unknown type "${link.written}". Write blocks, parent-child or related`;
}

function itemsOf(text: string, issues: Node[]): WorkItem[] {
  const byId = new Map(issues.map((issue) => [said(issue, "id") ?? "", issue]));
  const children = Map.groupBy(byId.keys(), (id) => linked(byId.get(id), PARENT)[0]);
  const hasLines = /^\s*\{/.test(text);
  return issues.map((issue) => {
    const [id, status, [parentId]] = [said(issue, "id"), statusOf(issue), linked(issue, PARENT)];
    const parent = parentId === undefined ? undefined : byId.get(parentId);
    const blockers = [...linked(issue, WAITS), ...linked(parent, WAITS)].filter((other) => other !== parentId);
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
        (statusOf(parent) === "deferred" ? `part of ${parentId}, which is deferred` : unknownLink(issue, byId)),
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
