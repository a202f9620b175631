// Beads: an export with an issue on each line, or the list that `bd list --json` prints.

import type { ListReader, WorkItem } from "proofloop/sdk";
import type { Node } from "./support/json.ts";
import { entriesOf, field, jsonOf, lineAt, markOf, paragraphs, parsed, said } from "./support/json.ts";
import { priorityOf, stateOf } from "./support/status.ts";

interface Issue {
  node: Node;
  /** Where the node's offsets count from. */
  start: number;
  line?: string;
}

const PROSE = ["description", "body", "design", "acceptance_criteria", "notes"];

function issuesIn(text: string): Issue[] | undefined {
  if (!/^\s*\{.*\}[ \t]*(?:\n\s*(?:\{|$)|$)/.test(text)) {
    const entries = entriesOf(jsonOf(text));
    const isBeads = (node: Node): unknown =>
      field(node, "issue_type") ?? (said(node, "status") && said(node, "description"));
    return entries.some(isBeads) && !entries.some((node) => field(node, "number", "claim", "passes"))
      ? entries.map((node) => ({ node, start: 0 }))
      : undefined;
  }
  const issues = [...text.matchAll(/^[^\S\n]*\S[^\n]*/gm)].flatMap(({ 0: line, index: start }) => {
    const node = parsed(text, start, start + line.length);
    return node ? [{ node, start, line }] : [];
  });
  const isIssue = ({ node }: Issue): unknown => said(node, "title") && !field(node, "userStories", "stories", "tasks");
  return issues.some(isIssue) ? issues : undefined;
}

/** An export also holds deleted issues, templates and records of other kinds. */
const isWork = ({ node }: Issue): boolean =>
  said(node, "status") !== "tombstone" &&
  said(node, "is_template") !== "true" &&
  (said(node, "_type") ?? "issue") === "issue";

const linked = (node: Node | undefined, type: string): string[] =>
  entriesOf(field(node, "dependencies"))
    .filter((link) => (said(link, "type", "dependency_type") ?? "blocks") === type)
    .flatMap((link) => said(link, "depends_on_id", "id") ?? []);

function itemsOf(text: string, issues: Issue[]): WorkItem[] {
  const byId = new Map(issues.map(({ node }) => [said(node, "id"), node]));
  const children = Map.groupBy(issues, ({ node }) => linked(node, "parent-child")[0]);
  return issues.map(({ node, start, line }) => {
    const [id, title, status] = [said(node, "id"), said(node, "title"), said(node, "status")];
    if (!title) throw new Error(`the issue at line ${lineAt(text, start + node.offset)} has no "title"`);
    const [parentId] = linked(node, "parent-child");
    const parent = parentId === undefined ? undefined : byId.get(parentId);
    const blockers = [...linked(node, "blocks"), ...linked(parent, "blocks")];
    const own = (id && children.get(id)?.flatMap((child) => said(child.node, "id") ?? [])) || [];
    const { done, leftOut } = stateOf(status);
    const mark = markOf(node, "status", "closed", "open");
    return {
      id,
      title,
      text: paragraphs(node, PROSE),
      context: parent && `Part of: ${said(parent, "title")}`,
      done,
      // An issue that only waits for others gets its turn after them.
      leftOut:
        (status === "blocked" && blockers.length > 0 ? undefined : leftOut) ??
        (said(parent, "status") === "deferred" ? `part of ${parentId}, which is deferred` : undefined),
      priority: priorityOf(said(node, "priority")),
      // An epic is judged, and closed, after its issues.
      needs: [...blockers.filter((blocker) => blocker !== parentId), ...own],
      marks: [{ ...mark, start: start + mark.start, end: start + mark.end }],
      entry: line && `${line}\n`,
    };
  });
}

export const beads: ListReader = {
  name: "beads",
  files: ["*"],
  read({ text }) {
    const issues = issuesIn(text);
    return issues && itemsOf(text, issues.filter(isWork));
  },
};
