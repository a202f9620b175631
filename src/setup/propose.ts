import { type DiscoveredCheck, runsTests } from "../discover/discover.ts";
import { examineProject } from "../discover/examine.ts";
import { type DiscoveredMeasure, discoverMeasures } from "../discover/measures.ts";
import type { Survey } from "../discover/survey/survey.ts";
import { Refusal } from "../system/errors.ts";
import { allReport, type KnownAgent, knownAgents } from "./agents.ts";
import type { AgentChoice, Answers, Given } from "./answers.ts";
import { isPlanned } from "./answers.ts";
import { measureFrom } from "./measure.ts";
import { agentsGiven } from "./model-server.ts";

/** What can be known of a project without asking anybody. */
export interface ProjectFacts {
  root: string;
  checks: DiscoveredCheck[];
  measures: DiscoveredMeasure[];
  survey: Survey;
  agents: KnownAgent[];
}

export const WRONG_TOOL = "With nothing that can tell done from not done, a loop is the wrong tool.";

/** Ways to come by an acceptance check. */
export const WAYS_TO_A_CHECK: string[] = [
  "A bug: write one test, or a script, that shows it and exits 1.",
  "A feature: write down one input and the output that you expect, and compare them with `diff`.",
  "A migration or a clean-up: count what is left with `grep`, and fail while there is any.",
  "Speed, size or errors: have a command print the figure, and give it as a `measure`.",
  "A document or research: say what would make you reject it, and the checker judges that.",
];

export async function examine(root: string): Promise<ProjectFacts> {
  const [{ checks, ...survey }, agents] = await Promise.all([examineProject(root), knownAgents(root)]);
  return { root, checks, measures: await discoverMeasures(root, checks), survey, agents };
}

export const proposedCheck = (checks: DiscoveredCheck[]): DiscoveredCheck | undefined =>
  checks.find(runsTests) ?? checks[0];

export function sourceOf(checks: DiscoveredCheck[], command: string | undefined): string | undefined {
  const source = checks.find((check) => check.command === command)?.source;
  return source?.line ? `${source.file}:${source.line}` : source?.file;
}

/** The best lint and type check, where `check` is another command. */
export const proposedGates = (checks: DiscoveredCheck[], check: string | undefined): string[] =>
  ["lint", "typecheck"]
    .flatMap((wanted) => checks.find(({ kind, installed }) => kind === wanted && installed)?.command ?? [])
    .filter((command) => command !== check);

/** The project's instructions for agents. Where there are several, they mostly say the same. */
export const proposedContext = ({ memoryHomes }: Survey): string[] =>
  memoryHomes
    .filter(({ kind, path }) => kind === "instructions" && !path.endsWith("/"))
    .map(({ path }) => path)
    .slice(0, 1);

/** A cap on a figure that an agent does not report would end the run, so only one that holds is proposed. */
export function proposedBudget(choices: AgentChoice[], agents: KnownAgent[], planned: boolean): Answers["budget"] {
  // A plan may have twelve criteria.
  const always = { iterations: planned ? 25 : 10, time: "2h" };
  if (allReport("usd", choices, agents)) return { ...always, usd: 10 };
  return allReport("tokens", choices, agents) ? { ...always, tokens: 5_000_000 } : always;
}

/** The answers that need no interview: what was given, and for the rest what was found. */
export async function inferAnswers({ root, checks, survey, agents }: ProjectFacts, given: Given): Promise<Answers> {
  const [goal, failsIf] = [given.goal?.trim(), given.failsIf?.trim() || undefined];
  if (!goal) throw new Refusal("The goal is missing.", 'Say what will be true, as in --goal "The tests pass".');
  const [command, number] = [given.check?.trim() || undefined, measureFrom(given)];
  // Beside a measure, the check is what must stay green.
  const check = number ? undefined : command;
  const planned = isPlanned({ check, failsIf, number });
  const gate = number
    ? (command ?? checks.find((one) => runsTests(one) && one.installed)?.command)
    : planned
      ? proposedCheck(checks)?.command
      : undefined;
  const { maker = { agent: agents[0]?.name ?? "" }, checker } = await agentsGiven(given, agents, root);
  return {
    goal,
    check,
    failsIf,
    checkSource: sourceOf(checks, check ?? gate),
    number,
    rubric: check || number || planned ? undefined : "document",
    gates: gate ? [gate] : [],
    suggestedGates: proposedGates(checks, check ?? gate).filter((other) => other !== number?.measure),
    maker,
    checker,
    context: proposedContext(survey),
    // With nobody to ask, the careful answer stands.
    production: given.production ?? (survey.signals.production.length > 0 || undefined),
    budget: proposedBudget([maker, checker ?? maker], agents, planned || !!number),
  };
}
