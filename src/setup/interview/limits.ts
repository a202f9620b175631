import { DURATION_HINT, parseDuration } from "../../system/duration.ts";
import type { Answers } from "../answers.ts";
import type { ProjectFacts } from "../propose.ts";
import { askSome, askText, type Blank, tell } from "./ask.ts";

type Extras = Partial<Record<"protect" | "holdout" | "notify" | "every" | "plan" | "learnings", string>>;

interface Extra extends Blank {
  key: keyof Extras;
  label: string;
  question: string;
}

const notDuration = (text: string): string | undefined => (parseDuration(text) ? undefined : DURATION_HINT);

async function askCount(message: string, proposed: number): Promise<number> {
  const problem = (text: string): string | undefined =>
    /^[1-9]\d{0,11}$/.test(text) ? undefined : "Give a whole number above 0.";
  return Number(await askText(message, { fallback: String(proposed), problem }));
}

async function askDollars(proposed: number): Promise<number> {
  const amount = (text: string): number => Number(text.match(/^\$?(\d{1,9}(?:\.\d{1,6})?)$/)?.[1]);
  const problem = (text: string): string | undefined => (amount(text) > 0 ? undefined : "Give a number above 0.");
  return amount(await askText("At most how many dollars?", { fallback: String(proposed), problem }));
}

export async function askBudget(proposed: Answers["budget"]): Promise<Answers["budget"]> {
  const iterations = await askCount("At most how many iterations?", proposed.iterations);
  const time = await askText("At most how much running time?", { fallback: proposed.time, problem: notDuration });
  if (proposed.usd) return { iterations, time, usd: await askDollars(proposed.usd) };
  if (proposed.tokens) return { iterations, time, tokens: await askCount("At most how many tokens?", proposed.tokens) };
  tell("These agents are not known to report what they spend, so only iterations and time are capped.");
  return { iterations, time };
}

function extrasFor({ survey }: ProjectFacts): Extra[] {
  const home = (wanted: string): string =>
    survey.memoryHomes.find(({ kind, path }) => kind === wanted && !path.endsWith("/"))?.path ?? "";
  return [
    { key: "protect", label: "Files that must never change", question: "Which globs, with spaces between?" },
    { key: "holdout", label: "Verification: a check that the maker cannot see", question: "Which hidden command?" },
    {
      key: "notify",
      label: "Hand-off: a command or webhook that calls me",
      question: "Which command or webhook address?",
    },
    {
      key: "every",
      label: "Trigger: an interval for `proofloop schedule cron`",
      question: "How often, as in 24h?",
      problem: notDuration,
    },
    {
      key: "plan",
      label: "Intake: a plan file with checkboxes",
      question: "Which file lists the work?",
      fallback: home("plans"),
    },
    {
      key: "learnings",
      label: "Memory: a file of lessons, which runs add to and read",
      question: "Which file keeps the lessons?",
      fallback: home("learnings"),
    },
  ];
}

/** What most loops do without. A holdout runs after a check, so it is offered only with one. */
export async function askExtras(facts: ProjectFacts, hasCheck: boolean): Promise<Extras> {
  const choices = extrasFor(facts)
    .filter(({ key }) => hasCheck || key !== "holdout")
    .map((value) => ({ value, label: value.label }));
  const extras: Extras = {};
  for (const { key, question, fallback = "", problem } of await askSome("Anything more?", choices, []))
    extras[key] = (await askText(question, { fallback, problem })) || undefined;
  return extras;
}
