// Has the checker try to refute criteria, in a copy of its own.

import type { Rubric } from "proofloop/sdk";
import type { AgentCall } from "../agents/process.ts";
import type { CheckerBrief } from "../agents/prompts/checker.ts";
import { checkerPrompt } from "../agents/prompts/checker.ts";
import type { Reviewer } from "../agents/prompts/council.ts";
import { asidesFor } from "../agents/prompts/operator.ts";
import type { Judgement } from "../agents/reply.ts";
import { judgementFor, NO_OBJECT } from "../agents/reply.ts";
import { RULING_SCHEMA, VERDICT_SCHEMA } from "../agents/reply-schemas.ts";
import type { Lens } from "../contract/council.ts";
import { lineageOf } from "../contract/goal-criterion.ts";
import type { Contract } from "../contract/schema.ts";
import { criterionOf } from "../contract/schema.ts";
import type { CriterionState } from "../ledger/criterion-state.ts";
import { criterionStates, isFresh } from "../ledger/criterion-state.ts";
import type { Entry, Finding } from "../ledger/events.ts";
import type { CheckerAnswer } from "../review/believe.ts";
import { judgementIn } from "../review/believe.ts";
import { briefOf } from "../review/brief.ts";
import { consequencesOf } from "../review/consequences.ts";
import { runCouncil } from "../review/council.ts";
import { digest } from "../system/hash.ts";
import type { Copy } from "../workspace/copies/copy.ts";
import type { Trees } from "../workspace/trees/trees.ts";
import type { Caller } from "./calls/caller.ts";
import { idleChecker } from "./calls/turned-away.ts";
import { Halt } from "./halt.ts";
import type { Journal } from "./journal.ts";
import { campaignOf, criterionStateOf } from "./journal.ts";
import { requireSetUp } from "./proving/candidate.ts";

const ASKS = 2;

export interface Checker {
  contract: Contract;
  journal: Journal;
  caller: Caller;
  scratch: Copy;
  trees: Trees;
  rubrics: Rubric[];
}

export type Checked = { kind: "passed" } | { kind: "parked" } | { kind: "refuted"; findings: Finding[] };

/** Fills the scratch copy with `tree`. */
export async function prepareChecker({ scratch }: Pick<Checker, "scratch">, tree: string): Promise<void> {
  // If another program has changed a tracked file here, the look after the call finds that and voids the answer.
  scratch.disk.trustTracked();
  requireSetUp(await scratch.show(tree));
}

/** Calls the checker's agent in the scratch copy, which is filled with `tree`. */
export async function callChecker(
  checker: Checker,
  tree: string,
  asked: Omit<AgentCall, "role" | "iteration" | "folder">,
): Promise<Pick<CheckerAnswer, "call" | "changes" | "checkOutput">> {
  const { journal, caller, scratch, trees } = checker;
  const [{ byproducts }, { open, iterations }] = [journal.ledger.state, campaignOf(journal)];
  journal.signal.throwIfAborted();
  caller.requireBudget();
  await prepareChecker(checker, tree);
  const call = await caller.call({
    ...asked,
    role: "checker",
    replySchema: asked.as === "referee" ? RULING_SCHEMA : VERDICT_SCHEMA,
    iteration: open?.iteration ?? iterations,
    folder: scratch,
  });
  if (call.ended === "aborted") journal.signal.throwIfAborted();
  caller.requireWorking("checker", call);
  const changes = trees.changes(tree, await scratch.left());
  return { call, changes, checkOutput: byproducts.rewritten.union(byproducts.created) };
}

/** `ask` gives a judgement of `ids`, or the reason why it is void. A void one is asked for once more. */
export async function consult(
  { ledger }: Journal,
  ids: string[],
  ask: (voided: string | undefined) => Promise<Judgement | string>,
): Promise<Judgement | string> {
  let voided: string | undefined;
  for (let asked = 1; ; asked++) {
    const answer = await ask(voided);
    if (typeof answer !== "string") return answer;
    voided = answer;
    ledger.record({ type: "verdict-void", criteria: ids, summary: answer });
    if (asked === ASKS) return answer;
  }
}

function judgeWork(checker: Checker, ids: string[], brief: CheckerBrief): Promise<Judgement | string> {
  const { contract, journal } = checker;
  const asides = asidesFor(
    journal.ledger.state,
    ids.flatMap((id) => lineageOf(criterionOf(contract, id))),
  );
  return consult(journal, ids, async (voided) => {
    const prompt = checkerPrompt({ ...brief, voided, diff: journal.ledger.redact(brief.diff), asides });
    const asked = { criterion: ids.join(","), prompt, mayRun: brief.mayRun };
    const answer = await callChecker(checker, campaignOf(journal).tree, asked);
    const known = contract.criteria.map(({ id }) => id);
    const judgement = judgementIn({ ...answer, ids, known, reviewer: brief.reviewer });
    const { abilities, reply } = answer.call;
    const isMute = judgement === NO_OBJECT && voided === NO_OBJECT && !abilities.toolActivity;
    const idle = isMute && idleChecker(journal.ledger.redact(reply).trim(), campaignOf(journal).histories);
    if (idle) throw Halt.of(idle);
    return judgement;
  });
}

/** One member of a council. An answer that was paid for is not asked for again. */
async function askReviewer(
  checker: Checker,
  { id, definition, history }: CriterionState,
  brief: CheckerBrief,
  reviewer: Reviewer,
): Promise<Judgement | string> {
  const { contract, journal } = checker;
  const doubted = reviewer.doubted?.summary;
  const key = digest([campaignOf(journal).tree, definition, history.observed?.latest, reviewer.lens, doubted]);
  const known = history.opinions?.find((opinion) => opinion.key === key);
  if (known) return known;
  const answer = await judgeWork(checker, [id], { ...brief, reviewer });
  if (typeof answer === "string") return answer;
  // A skeptic's findings are about the finding, so they cannot excuse its `fail`.
  const own = doubted
    ? answer
    : judgementFor(
        id,
        contract.criteria.map((criterion) => criterion.id),
        answer,
      );
  journal.ledger.record({ type: "opinion", criterion: id, lens: reviewer.lens, doubted, key, ...own });
  return own;
}

async function judgeTogether(checker: Checker, ids: string[], lenses: Lens[] | undefined): Promise<Entry[]> {
  const { contract, journal, scratch, trees, rubrics } = checker;
  const { ledger, paths } = journal;
  const campaign = campaignOf(journal);
  const criteria = criterionStates(ledger.state).filter(({ id }) => ids.includes(id));
  await prepareChecker(checker, campaign.tree);
  const brief = briefOf(
    { contract, campaign, rubrics, trees, prefix: paths.prefix, home: paths.home, directory: scratch.directory },
    criteria,
  );
  const [first] = criteria;
  const answer = await (lenses && first
    ? runCouncil(lenses, (reviewer) => askReviewer(checker, first, brief, reviewer))
    : judgeWork(checker, ids, brief));
  const entries = consequencesOf(answer, ids, criterionStates(ledger.state), campaign.tree);
  for (const entry of entries) ledger.record(entry);
  return entries;
}

/** Each of the criteria ends with a verdict on the campaign's tree, or parked. */
export async function askChecker(checker: Checker, ids: string[]): Promise<Checked> {
  const councilOf = (id: string): Lens[] | undefined => criterionOf(checker.contract, id).council;
  const plain = ids.filter((id) => !councilOf(id));
  const entries = plain.length > 0 ? await judgeTogether(checker, plain, undefined) : [];
  for (const id of ids.filter(councilOf)) entries.push(...(await judgeTogether(checker, [id], councilOf(id))));
  if (entries.some(({ type }) => type === "parked")) return { kind: "parked" };
  const failed = entries.flatMap((entry) => (entry.type === "verdict" && entry.verdict !== "pass" ? entry : []));
  return failed.length > 0
    ? { kind: "refuted", findings: failed.flatMap(({ findings }) => findings) }
    : { kind: "passed" };
}

/** The same for one criterion, unless the checker has already judged things as they are now. */
export async function verdictFor(checker: Checker, id: string): Promise<Checked> {
  const criterion = criterionStateOf(checker.journal, id);
  const { verdict, status } = criterion;
  if (status === "parked") return { kind: "parked" };
  if (!verdict || !isFresh(criterion, campaignOf(checker.journal))) return askChecker(checker, [id]);
  return verdict.verdict === "pass" ? { kind: "passed" } : { kind: "refuted", findings: verdict.findings };
}
