import { intro, outro } from "@clack/prompts";
import { oneLine } from "../../system/text.ts";
import type { Answers, Given } from "../answers.ts";
import { isPlanned } from "../answers.ts";
import { type ProjectFacts, proposedBudget } from "../propose.ts";
import { type TriedFacts, tryChecks, worthTrying } from "../try-checks.ts";
import { askYes, heading, tell } from "./ask.ts";
import { askDone } from "./done.ts";
import { askBudget, askExtras } from "./limits.ts";
import { askWhere } from "./where.ts";
import { askAgents } from "./who.ts";

/** Only where there is a choice to make is it worth asking to run the project's code. */
async function afterTrying(facts: TriedFacts, given: Given): Promise<ProjectFacts> {
  const commands = worthTrying(facts);
  if (facts.trials || !isPlanned(given) || commands.length < 2) return facts;
  tell(["The tests may be run by:", ...commands.map((command) => `- ${oneLine(command)}`)].join("\n"));
  const allowed = await askYes("Try them in a scratch copy, to see which works? This runs the project's code.", false);
  return allowed ? tryChecks(facts, tell) : facts;
}

/** Asks what was neither given nor found. Needs a terminal. */
export async function interview(found: TriedFacts, given: Given): Promise<Answers> {
  intro("A new loop. Enter takes the proposed answer; Ctrl-C leaves without writing.");
  for (const { file, problem } of found.survey.unreadable) tell(`Could not read ${file}: ${problem}`);
  heading("1 of 4: when it is done");
  const facts = await afterTrying(found, given);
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
