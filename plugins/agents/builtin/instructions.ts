import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Access } from "../support/access.ts";
import { cut } from "./output.ts";
import type { Task } from "./task.ts";

const GUIDES = ["AGENTS.md", "CLAUDE.md"];
const GUIDE_LIMIT = 8000;

const LEAD = "You are a software engineer who works alone, with tools. Paths start from the project's folder.";
const END = "A message without a tool call is your reply, and ends your turn.";

const DUTIES: Record<Access, string> = {
  work: "Read a file before you change it. Make each change with a tool: code in a message changes nothing.",
  run: "Use the tools to look at the work and to run it before you judge it. Change no existing file.",
  read: "Use the tools to look at the files before you judge them.",
};

/** The project's guide for agents. Only a maker gets it, since a maker may have written it. */
function guide({ access, directory, prompt, probe }: Task): string[] {
  const isFile = (name: string): unknown => statSync(join(directory, name), { throwIfNoEntry: false })?.isFile();
  const name = access === "work" && !probe && GUIDES.find(isFile);
  const text = name ? readFileSync(join(directory, name), "utf8").trim() : "";
  // The contract's `context` may have put it in the prompt.
  return prompt.includes(text.slice(0, 200)) ? [] : [`The project's ${name}:\n${cut(text, GUIDE_LIMIT)}`];
}

/** The system prompt. It is short, since a local model's context may be. */
export const instructionsFor = (task: Task): string =>
  [`${LEAD} ${DUTIES[task.access]} ${END}`, ...guide(task)].join("\n\n");
