// prd.json and its kin: stories, each with a field such as `passes` that says whether it is done.

import type { ListReader, WorkItem } from "proofloop/sdk";
import type { Node } from "./support/json.ts";
import {
  doneWordOf,
  entriesOf,
  field,
  fieldsOf,
  jsonOf,
  markOf,
  needsOf,
  paragraphs,
  plainName,
  said,
  textOf,
  titleOf,
} from "./support/json.ts";
import { priorityOf, stateOf } from "./support/status.ts";

const FLAGS = ["passes", "completed", "done"];

const TITLES = ["title", "name", "story", "description"];
/** People add fields of their own, so every other one is part of the story. */
const BOOKKEEPING = [...FLAGS, "dependsOn", "dependencies", "blockedBy", "id", "status", "priority"].map(plainName);

const flagOf = (story: Node): string | undefined => FLAGS.find((name) => field(story, name));

function storiesIn(root: Node | undefined): Node[] | undefined {
  const named = field(root, "userStories", "stories");
  if (named?.type === "array") return entriesOf(named);
  const lists = [root, ...fieldsOf(root).map(([, value]) => value)].map(entriesOf);
  const flagged = lists.filter((entries) => entries.some(flagOf));
  return flagged.length > 0 ? flagged.flat() : undefined;
}

function itemOf(text: string, story: Node, doneWord = "done"): WorkItem {
  const title = titleOf(text, story, ...TITLES);
  const [flag, status] = [flagOf(story), said(story, "status")];
  const { done, leftOut } = stateOf(status);
  const rest = fieldsOf(story).filter(
    ([name, value]) => !BOOKKEEPING.includes(plainName(name)) && textOf(value) !== title,
  );
  return {
    id: said(story, "id"),
    title,
    text: paragraphs(
      story,
      rest.map(([name]) => name),
    ),
    done: flag ? /^(?:true|yes|1)$/i.test(said(story, flag) ?? "") : done,
    leftOut,
    priority: priorityOf(said(story, "priority")),
    needs: needsOf(story),
    marks: [status && !flag ? markOf(story, "status", doneWord, "open") : markOf(story, flag ?? "passes", true, false)],
  };
}

export const userStories: ListReader = {
  name: "user-stories",
  files: ["*"],
  read({ text }) {
    const stories = storiesIn(jsonOf(text));
    const doneWord = doneWordOf(stories ?? [], "status");
    return stories?.map((story) => itemOf(text, story, doneWord));
  },
};
