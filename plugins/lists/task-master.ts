// Task Master's tasks.json. A task is one item, and its subtasks are its steps.

import { parse } from "jsonc-parser";
import type { ListReader, WorkItem } from "proofloop/sdk";
import type { Node } from "./support/json.ts";
import { entriesOf, field, fieldsOf, jsonOf, markOf, needsOf, paragraphs, said, titleOf } from "./support/json.ts";
import { priorityOf, stateOf } from "./support/status.ts";

const DEFAULT_TAG = "master";
const PROSE = ["description", "details", "testStrategy", "acceptanceCriteria"];

/** A file from before tags holds the default tag's tasks at its top. */
function tagsOf(root: Node | undefined): Map<string, Node[]> {
  const holders: [string, Node | undefined][] = [[DEFAULT_TAG, root], ...fieldsOf(root)];
  return new Map(
    holders.flatMap(([tag, holder]) => {
      const tasks = field(holder, "tasks");
      return tasks?.type === "array" ? [[tag, entriesOf(tasks)]] : [];
    }),
  );
}

const stateIn = (task: Node): ReturnType<typeof stateOf> => stateOf(said(task, "status"));

function itemOf(text: string, tag: string, task: Node): WorkItem {
  const idOf = (id: string): string => (tag === DEFAULT_TAG ? id : `${tag}-${id}`);
  const id = said(task, "id");
  const subtasks = entriesOf(field(task, "subtasks")).filter((subtask) => !stateIn(subtask).leftOut);
  const open = subtasks.filter((subtask) => !stateIn(subtask).done);
  const steps = open.map((step) => `Subtask: ${titleOf(text, step, "title")}\n${paragraphs(step, PROSE)}`.trim());

  // A subtask names a sibling by its number, and a subtask of another task as "7.2".
  const needed = [...needsOf(task), ...open.flatMap(needsOf).filter((name) => name.includes("."))];
  return {
    id: id && idOf(id),
    title: titleOf(text, task, "title"),
    text: [paragraphs(task, PROSE), ...steps].filter(Boolean).join("\n\n"),
    ...stateIn(task),
    priority: priorityOf(said(task, "priority") ?? "medium"),
    needs: needed.map((name) => idOf(name.replace(/\..*/, ""))),
    marks: [task, ...subtasks].map((node) =>
      markOf(node, "status", stateIn(node).done ? said(node, "status") : "done", "pending"),
    ),
  };
}

/** The subtasks that an open task is done without. */
const skippedIn = (text: string, task: Node): WorkItem[] =>
  entriesOf(field(task, "subtasks"))
    .filter((subtask) => stateIn(subtask).leftOut && !stateIn(task).done && !stateIn(task).leftOut)
    .map((subtask) => ({ title: titleOf(text, subtask, "title"), ...stateIn(subtask) }));

export const taskMaster: ListReader = {
  name: "task-master",
  files: ["*"],
  async read({ text, beside }) {
    const tags = tagsOf(jsonOf(text));
    if (tags.size === 0) return undefined;
    const inUse: unknown = parse((await beside("../state.json")) ?? "{}")?.currentTag;
    const current = [String(inUse), DEFAULT_TAG, ...tags.keys()].find((tag) => tags.has(tag));
    const leftOut = `not under the tag "${current}"; \`task-master use-tag\` chooses another`;
    return [...tags].flatMap(([tag, tasks]) =>
      tasks.flatMap((task) =>
        tag === current ? [itemOf(text, tag, task), ...skippedIn(text, task)] : { ...itemOf(text, tag, task), leftOut },
      ),
    );
  },
};
