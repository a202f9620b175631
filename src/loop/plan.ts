// Planning, from top to bottom.

import { findingsText } from "../agents/reply.ts";
import { GOAL_ID } from "../contract/goal-criterion.ts";
import type { Criterion } from "../contract/schema.ts";
import { criterionOf } from "../contract/schema.ts";
import { definitionOf, termsOf } from "../contract/terms.ts";
import { proofOf, wantsPlan } from "../ledger/criterion-state.ts";
import type { Part, Question } from "../ledger/events.ts";
import { hasBegun, planningOf, plansIn } from "../ledger/planning.ts";
import { withPlans } from "../plan/planning/criteria.ts";
import { Refusal } from "../system/errors.ts";
import { clip, counted } from "../system/text.ts";
import { layoutOf } from "./assess/inspect.ts";
import type { Run } from "./context.ts";
import { candidateOf, checkerOf, landerOf } from "./context.ts";
import { campaignOf, criterionStateOf } from "./journal.ts";
import { callPlanner } from "./planning/draft.ts";
import { reviewPlan } from "./planning/review.ts";
import { tryDraft } from "./planning/try-draft.ts";
import { proveIfUnproven } from "./prove-tree.ts";
import { shelveOthers } from "./turn.ts";

const PLANNER_CALLS = 3;

/** What is planned, and what the closing review found missing if it has been planned before. */
interface Subject {
  whole: Criterion;
  missing?: { findings: string; done: Part[] };
}

function park({ journal }: Run, { whole }: Subject, question: Question): void {
  journal.ledger.record({ type: "parked", criterion: whole.id, ...question });
}

function refuse({ journal }: Run, { whole, missing }: Subject, by: "core" | "checker", summary: string): void {
  journal.ledger.record({
    type: "plan-refused",
    whole: whole.id,
    by,
    summary: clip(summary, 6000),
    amends: missing && true,
  });
}

function adopt(run: Run, { whole, missing }: Subject, parts: Part[]): void {
  const definition = definitionOf(whole, run.contract.goal);
  const plan = { whole: whole.id, definition, parts: [...(missing?.done ?? []), ...parts] };
  run.contract = withPlans(run.contract, [...plansIn(campaignOf(run.journal).plans), plan]);
  run.journal.ledger.record({ type: "planned", plan, terms: termsOf(run.contract), amends: missing && true });
}

async function draft(run: Run, subject: Subject): Promise<void> {
  const { contract, journal, folders, planner = run.caller } = run;
  const [campaign, whole] = [campaignOf(journal), subject.whole.id];
  const { draft: last, faults } = planningOf(campaign.plans, whole);
  const drafted = await callPlanner(
    {
      contract,
      journal,
      branch: folders.branch,
      scratch: folders.scratch,
      caller: planner,
      layout: await layoutOf(candidateOf(run)),
    },
    {
      ...subject,
      draft: last?.parts,
      faults,
      proofs: campaign.terms.gates.flatMap(({ definition }) => proofOf(campaign, definition) ?? []),
      operator: journal.ledger.state.operator,
    },
  );
  if (drafted.kind === "question") return park(run, subject, drafted.question);
  if (drafted.kind === "fault") return refuse(run, subject, "core", drafted.summary);
  journal.ledger.record({ type: "plan-drafted", whole, parts: drafted.parts, leftOut: drafted.leftOut });
}

async function judge(run: Run, subject: Subject, parts: Part[]): Promise<void> {
  const tried = await tryDraft(landerOf(run), parts);
  if (typeof tried === "string") return refuse(run, subject, "core", tried);
  const review = await reviewPlan(checkerOf(run), tried, { whole: subject.whole, missing: subject.missing?.findings });
  const ask = (question: string, by: Question["by"]): void => park(run, subject, { question, options: [], by });
  if (typeof review === "string")
    return ask(
      `The checker gave no usable review of the plan in two calls: ${review}. Mend or replace the checker.`,
      "core",
    );
  if (review.verdict === "escalate")
    return ask(`The checker asks for a person's judgement of the plan. ${findingsText(review.findings)}`, "checker");
  if (review.verdict === "fail") return refuse(run, subject, "checker", findingsText(review.findings));
  adopt(run, subject, tried.parts);
  // A baseline is taken before any other part of the plan has moved it.
  await proveIfUnproven(
    run,
    tried.parts.flatMap(({ id, number }) => (number ? id : [])),
  );
}

/** Without a plan, a red gate becomes the goal's check. An item of a list has nothing to do with that gate. */
function giveUp(run: Run, subject: Subject, faults: string[]): void {
  const [campaign, { id, claim }] = [campaignOf(run.journal), subject.whole];
  const red = campaign.terms.gates.find(({ definition }) => {
    const proof = proofOf(campaign, definition);
    return proof?.green === false && proof.problem !== "no-tests";
  });
  if (id === GOAL_ID && red) {
    const [source, check] = [
      { from: campaign.tree, tree: campaign.tree },
      { command: red.command, gate: red.definition },
    ];
    adopt(run, subject, [{ id, claim, needs: [], files: [], hidden: [], source, check }]);
    return;
  }
  const question = `The planner gave no usable plan in ${counted(faults.length, "call")}. The last fault: ${clip(faults.at(-1) ?? "", 1500)}\nWhat should the tests show? Or give the contract criteria of your own.`;
  park(run, subject, { question, options: [], by: "core" });
}

/** Takes one step towards a plan for the criterion, if it wants one. Says whether it did. */
export async function planStep(run: Run, id: string): Promise<boolean> {
  const campaign = campaignOf(run.journal);
  const criterion = criterionStateOf(run.journal, id);
  if (criterion.status !== "open" || !wantsPlan(criterion, campaign)) return false;
  if ((await shelveOthers(run, [])) || (await proveIfUnproven(run))) return true;
  const { plan, draft: last, faults } = planningOf(campaign.plans, id);
  const findings = findingsText(criterion.verdict?.findings ?? []);
  const missing = plan && criterion.parts ? { findings, done: plan.parts } : undefined;
  const subject = { whole: criterionOf(run.contract, id), missing };
  const isCurrent = last?.parts.every(({ source }) => source.from === campaign.tree);
  if (last?.isDue && isCurrent) await judge(run, subject, last.parts);
  else if (faults.length < PLANNER_CALLS) await draft(run, subject);
  else giveUp(run, subject, faults);
  return true;
}

/** Sends the latest plan back to the planner, with a person's remark that every later call sees too. */
export function returnPlan(run: Run, remark: string): void {
  const campaign = campaignOf(run.journal);
  const plans = plansIn(campaign.plans);
  const plan = plans.findLast(({ whole }) => run.contract.toPlan?.includes(whole));
  if (!plan) throw new Refusal("There is no plan to send back.", "Make one with `proofloop plan`.");
  if (hasBegun(campaign.plans, plan))
    throw new Refusal(
      "Work on this plan has begun, so it cannot be sent back.",
      'Tell the maker with `proofloop steer "your words"`, or plan anew with `proofloop plan --fresh`.',
    );
  const { whole } = plan;
  run.contract = withPlans(
    run.contract,
    plans.filter((other) => other !== plan),
  );
  run.journal.ledger.record({ type: "answered", criterion: whole, question: "Is this plan right?", text: remark });
  run.journal.ledger.record({ type: "plan-returned", whole, remark, terms: termsOf(run.contract) });
}
