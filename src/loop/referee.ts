// Asks the referee whether the goal calls for an attempt's changes to judge files.

import { refereePrompt } from "../agents/prompts/referee.ts";
import { lineageOf } from "../contract/goal-criterion.ts";
import { criterionOf } from "../contract/schema.ts";
import { violationsText } from "../guard/violation-text.ts";
import type { Ruling } from "../ledger/events.ts";
import type { OpenIteration } from "../ledger/state.ts";
import { checksOf } from "../prove/checks.ts";
import { faultOf } from "../review/believe.ts";
import type { Authority } from "../review/ruling.ts";
import { operatorsWords, readRuling, sourceOf } from "../review/ruling.ts";
import { digest } from "../system/hash.ts";
import { listOf } from "../system/text.ts";
import type { Appeal } from "./assess/appeal.ts";
import type { Proved, Violated } from "./assess/assess.ts";
import type { Checker } from "./checking.ts";
import { callChecker } from "./checking.ts";
import { campaignOf } from "./journal.ts";
import { recordBaseline } from "./proving/baseline.ts";

/** The judge files to rule on. Tests that earlier commits added differ from the pin too, and need no ruling. */
function filesOf({ trees, journal }: Checker, { edits }: Appeal): string[] {
  const { head, tree } = campaignOf(journal);
  const unlanded = new Set(trees.changedPaths(head, tree));
  return edits.flatMap(({ path, status }) => (status !== "added" || unlanded.has(path) ? path : []));
}

type Subject = Pick<OpenIteration, "iteration" | "criterion">;

async function ask(
  checker: Checker,
  { criterion }: Subject,
  appeal: Appeal,
  authority: Authority,
): Promise<Ruling & { lasting: boolean }> {
  const { contract, journal, trees } = checker;
  const [{ pin, tree }, files] = [campaignOf(journal), filesOf(checker, appeal)];
  const sourceOnly = trees.mix(tree, pin.tree, files);
  const prompt = refereePrompt({
    goal: contract.goal,
    criterion: criterionOf(contract, criterion),
    operator: journal.ledger.state.operator,
    judgeDiff: journal.ledger.redact(trees.diff(sourceOnly, tree)),
    sourceDiff: journal.ledger.redact(
      trees.diff(campaignOf(journal).head, trees.mix(tree, campaignOf(journal).head, files)),
    ),
    objections: violationsText([...appeal.violations, ...appeal.evaded]),
    pinnedOutput: appeal.pinnedOutput,
    needsPerson: appeal.evaded.length > 0,
  });
  const answer = await callChecker(checker, tree, {
    as: "referee",
    criterion,
    prompt: journal.ledger.redact(prompt),
    mayRun: false,
  });
  const [{ call }, fault] = [answer, faultOf(answer)];
  return fault
    ? { ruling: "deny", reason: `It gave no ruling, because ${fault}.`, lasting: false }
    : { ...readRuling(journal.ledger.redact(call.reply), authority), lasting: true };
}

/** The attempt as proven with its own judge files, which are then the pinned ones, or its rejection. */
export async function askReferee(checker: Checker, subject: Subject, appeal: Appeal): Promise<Proved | Violated> {
  const [{ contract, journal }, { iteration, criterion }] = [checker, subject];
  const [{ ledger }, { rulings, tree }] = [journal, campaignOf(journal)];

  const authority: Authority = {
    operator: operatorsWords(ledger.state.operator, lineageOf(criterionOf(contract, criterion))),
    contract: appeal.evaded.length > 0 ? [] : [contract.goal, criterionOf(contract, criterion).claim],
  };
  const objections = [...appeal.violations, ...appeal.evaded];
  if (authority.operator.length + authority.contract.length === 0) return { kind: "violation", violations: objections };

  const files = filesOf(checker, appeal);
  const change = digest(
    appeal.edits.filter(({ path }) => files.includes(path)).map(({ path, before, after }) => [path, before, after]),
  );
  // What a person says later may overturn a denial.
  const keys = { allow: change, deny: digest([change, authority]) };
  const allowed = rulings.get(keys.allow);
  const known = sourceOf(allowed?.quote ?? "", authority) ? allowed : rulings.get(keys.deny);
  const { lasting, ...ruling } = known ? { ...known, lasting: false } : await ask(checker, subject, appeal, authority);
  if (lasting)
    ledger.record({
      type: "ruling",
      iteration,
      criterion,
      files: files.slice(0, 50),
      key: keys[ruling.ruling],
      ...ruling,
    });
  if (ruling.ruling === "deny" || !ruling.quote)
    return {
      kind: "violation",
      violations: [...objections, { rule: "referee-denied", paths: files, reason: ruling.reason }],
    };

  const { quote } = ruling;
  ledger.record({
    type: "allowed",
    iteration,
    criterion,
    files: files.slice(0, 50),
    quote,
    source: sourceOf(quote, authority) ?? "contract",
    tree,
  });
  for (const { command } of checksOf(contract)) {
    const record = appeal.pin.records.get(digest(command));
    if (record) recordBaseline(journal, command, record);
  }
  const remark = `The referee allowed the changes to ${listOf(files)}, on the words ${JSON.stringify(quote)}.`;
  return { ...appeal.proved, remarks: [remark, ...appeal.proved.remarks] };
}
