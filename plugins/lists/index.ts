import type { ListReader } from "proofloop/sdk";
import { beads } from "./beads.ts";
import { fenced } from "./fenced.ts";
import { issues } from "./issues.ts";
import { markdown } from "./markdown.ts";
import { taskMaster } from "./task-master.ts";
import { userStories } from "./user-stories.ts";

/** The first that knows a list reads it. They go by the text, whatever the file's name. */
export const lists: ListReader[] = [userStories, taskMaster, beads, issues, markdown, fenced];
