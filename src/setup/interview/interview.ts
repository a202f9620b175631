import { intro, outro } from "@clack/prompts";
import type { Answers, Given } from "../answers.ts";
import { isPlanned } from "../answers.ts";
import { type ProjectFacts, proposedBudget } from "../propose.ts";
import { heading, tell } from "./ask.ts";
import { askDone } from "./done.ts";
import { askBudget, askExtras } from "./limits.ts";
import { askWhere } from "./where.ts";
import { askAgents } from "./who.ts";

/** Asks what was neither given nor found. Needs a terminal. */
export async function interview(facts: ProjectFacts, given: Given): Promise<Answers> {
  intro("A new loop. Enter takes the proposed answer; Ctrl-C leaves without writing.");
  for (const { file, problem } of facts.survey.unreadable) tell(`Could not read ${file}: ${problem}`);
  heading("1 of 4: when it is done");
  const done = await askDone(facts, given);
  heading("2 of 4: who works");
  const who = await askAgents(facts, given);
  heading("3 of 4: where");
  const where = await askWhere(facts, given);
  heading("4 of 4: limits");
  const budget = await askBudget(proposedBudget([who.maker, who.checker ?? who.maker], facts.agents, isPlanned(done)));
  const { protect, ...extras } = await askExtras(facts, done.check !== undefined);
  outro("That is all.");
  const globs = protect?.split(/\s+/).map((glob) => glob.replace(/,$/, ""));
  return { ...done, ...who, ...where, ...extras, protect: globs, budget, suggestedGates: [] };
}
