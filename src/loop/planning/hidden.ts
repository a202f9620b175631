// Runs a criterion's hidden tests, and has the referee read those that keep failing.

import * as v from "valibot";
import { hiddenTestsPrompt } from "../../agents/prompts/plan-review.ts";
import { closingObject } from "../../agents/reply.ts";
import { isFlagged } from "../../contract/checks.ts";
import { lineageOf } from "../../contract/goal-criterion.ts";
import type { Criterion } from "../../contract/schema.ts";
import { criterionOf } from "../../contract/schema.ts";
import { isCode } from "../../guard/judge-files.ts";
import { partOf } from "../../ledger/planning.ts";
import { runIn } from "../../prove/in-folder.ts";
import { mustPassOf } from "../../prove/must-pass.ts";
import { faultOf } from "../../review/believe.ts";
import { operatorsWords, readRuling } from "../../review/ruling.ts";
import type { Copy } from "../../workspace/copies/copy.ts";
import type { Checker } from "../checking.ts";
import { callChecker } from "../checking.ts";
import { Halt } from "../halt.ts";
import { campaignOf, doing, privateLog } from "../journal.ts";
import type { Keeper } from "../proving/candidate.ts";
import { loggedAs, requireSetUp } from "../proving/candidate.ts";
import type { HiddenFile } from "./hidden-files.ts";
import { loadHidden, placeHidden, textsOfHidden } from "./hidden-files.ts";

export interface Hider extends Keeper {
  /** A copy that no maker can reach, also where the other checks run in the maker's folder. */
  committing: Copy;
}

function hiddenOf({ journal }: Keeper, id: string): HiddenFile[] {
  const { plans } = campaignOf(journal);
  return loadHidden(journal.paths, partOf(plans, id)?.source.hidden, plans.parts.get(id)?.hidden ?? []);
}

/** Runs the check with `files` beside the campaign's tree. If it passes, `onPass` has the folder before they are taken out. */
async function runWith(
  hider: Hider,
  criterion: Criterion,
  files: HiddenFile[],
  onPass: () => void = () => {},
): Promise<{ green: boolean; excerpt?: string }> {
  const [{ contract, journal, committing }, { id, check = "" }] = [hider, criterion];
  using _step = doing(journal, `running the hidden tests of ${id}`);
  requireSetUp(await committing.show(campaignOf(journal).tree));
  return await committing.privately(async () => {
    if (!placeHidden(committing.root, files)) return { green: false };
    const result = await runIn(committing, check, {
      ...loggedAs(hider, privateLog(journal, `hidden-${id}`)),
      mustPass: mustPassOf(criterion),
      exitOnly: isFlagged(contract, check, "exitOnly"),
      expectSummary: [...campaignOf(journal).proofs.values()].some((proof) => proof.criterion === id && proof.tests),
    });
    journal.signal.throwIfAborted();
    if (result.problem === "missing")
      throw new Halt("needs-human", `The check \`${result.command}\` has gone missing.`);
    // The check may have written to them.
    if (result.green && placeHidden(committing.root, files)) onPass();
    return result;
  });
}

/** Says whether the criterion's hidden tests pass. If they do, they join the tree and are pinned. */
export async function passHidden(hider: Hider, id: string): Promise<boolean> {
  const [{ contract, journal, branch, committing }, hidden] = [hider, hiddenOf(hider, id)];
  if (hidden.length === 0) return true;
  const [campaign, files] = [campaignOf(journal), hidden.map(({ path }) => path)];
  let tree: string | undefined;
  await runWith(hider, criterionOf(contract, id), hidden, () => {
    tree = committing.disk.include(files);
  });
  if (!tree) return false;
  const pin = branch.trees.mix(campaign.pin.tree, tree, files);
  branch.keep(tree, `hidden-${id}`);
  branch.keep(pin, "pinned");
  journal.ledger.record({ type: "hidden-passed", criterion: id, files, tree, pin });
  return true;
}

/** The hidden files that fail by themselves, or all of them if none does, and what the check said. */
async function failingAmong(hider: Hider, criterion: Criterion, hidden: HiddenFile[]): Promise<[HiddenFile[], string]> {
  // Files that are no code are the data of those that are. With no code among them, each is a case of its own.
  const data = hidden.some(({ path }) => isCode(path)) ? hidden.filter(({ path }) => !isCode(path)) : [];
  const tests = hidden.filter((file) => !data.includes(file));
  const [failing, said]: [HiddenFile[], string[]] = [[], []];
  for (const test of tests) {
    const { green, excerpt = "" } = await runWith(hider, criterion, [test, ...data]);
    if (green) continue;
    failing.push(test);
    said.push(excerpt);
  }
  if (failing.length === 0) return [hidden, (await runWith(hider, criterion, hidden)).excerpt ?? ""];
  return [failing.length === tests.length ? hidden : failing, said.join("\n\n")];
}

const Named = v.object({ files: v.array(v.string()) });

/** Asks whether the hidden tests that fail ask for more than the goal does, and drops those that do. */
export async function ruleOnHidden(hider: Hider, checker: Checker, id: string): Promise<void> {
  const { contract, journal, branch } = hider;
  const [{ ledger }, { tree, head }, criterion] = [journal, campaignOf(journal), criterionOf(contract, id)];
  const [failing, output] = await failingAmong(hider, criterion, hiddenOf(hider, id));
  const [{ operator }, lineage] = [ledger.state, lineageOf(criterion)];
  const brief = { goal: contract.goal, criterion, lineage, operator, output, failing: textsOfHidden(failing) };
  const answer = await callChecker(checker, tree, {
    as: "referee",
    criterion: id,
    prompt: ledger.redact(hiddenTestsPrompt({ ...brief, diff: branch.trees.diff(head, tree) })),
    mayRun: false,
    seesHidden: true,
  });
  const [fault, reply] = [faultOf(answer), ledger.redact(answer.call.reply)];
  const claims = lineage.map((one) => criterionOf(contract, one).claim);
  const { ruling, reason } = fault
    ? { ruling: "deny", reason: `It gave no ruling, because ${fault}.` }
    : readRuling(reply, { contract: [contract.goal, ...claims], operator: operatorsWords(operator, lineage) });
  const [paths, named] = [failing.map(({ path }) => path), v.safeParse(Named, closingObject(reply))];
  const chosen = paths.filter((path) => named.success && named.output.files.some((name) => path.endsWith(name)));
  const dropped = ruling === "deny" ? [] : chosen.length > 0 ? chosen : paths;
  ledger.record({ type: "hidden-ruled", criterion: id, dropped, reason });
}
