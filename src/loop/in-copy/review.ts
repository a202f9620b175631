// `proofloop verify`: the checks and the checker on anyone's work.

import { requireAgent } from "../../agents/resolve.ts";
import type { Contract } from "../../contract/schema.ts";
import { judgeEdits } from "../../guard/edits.ts";
import { remarksOn } from "../../guard/findings.ts";
import { type CriterionState, criterionStates } from "../../ledger/criterion-state.ts";
import type { Ending, Proof, Verdict } from "../../ledger/events.ts";
import type { Campaign } from "../../ledger/state.ts";
import { checksOf } from "../../prove/checks.ts";
import { Git } from "../../system/git.ts";
import { pathsOfContract } from "../../system/loop-paths.ts";
import { commitOf, defaultFork, forkFrom } from "../../workspace/revisions.ts";
import { TemporaryFolders } from "../../workspace/temporary.ts";
import type { Trees } from "../../workspace/trees/trees.ts";
import { askChecker } from "../checking.ts";
import type { Run } from "../context.ts";
import { candidateOf, checkerOf } from "../context.ts";
import { Halt } from "../halt.ts";
import type { Journal } from "../journal.ts";
import { campaignOf } from "../journal.ts";
import { recordRemarks } from "../making/attempt.ts";
import { proveBeside } from "../measuring/prove.ts";
import { preflight } from "../preflight.ts";
import { observeAll } from "../proving/observe.ts";
import { proveAll } from "../proving/proofs.ts";
import { type InCopyOptions, runInCopy, takeAsGiven } from "./run-in-copy.ts";

export interface Subject {
  /** Undefined for the files as they are. */
  revision?: string;
  base?: string;
}

export interface Reviewed extends Partial<Pick<Verdict, "evidence" | "findings">> {
  id: string;
  claim: string;
  /** `red`: its check failed, so no checker was paid. `none`: the checker gave no verdict. */
  result: Verdict["verdict"] | "red" | "none";
  proof?: Proof;
  question?: string;
}

interface Findings {
  criteria: Reviewed[];
  /** `redBefore`: it is red without the work too, and blames nobody. */
  gates: (Proof & { redBefore?: boolean })[];
  /** What ended the review early. */
  halted?: Ending;
  campaign: Campaign;
}

export interface Review extends Findings {
  verdict: "pass" | "fail" | "undecided";
  /** Undefined for uncommitted work. */
  commit?: string;
  /** Undefined where there is no history. */
  base?: string;
  tree: string;
  changed: number;
  /** The ignored files and folders that were copied from the checkout. */
  borrowed: string[];
  /** What the work did to judge files. */
  remarks: string[];
  copy?: string;
}

const reviewed = ({ id, claim, proof, verdict, history }: CriterionState): Reviewed => ({
  id,
  claim,
  result: proof?.green === false ? "red" : (verdict?.verdict ?? "none"),
  proof,
  evidence: verdict?.evidence,
  findings: verdict?.findings,
  question: verdict ? undefined : history.parked?.question,
});

/** The gates' proofs. The red ones run again without the work. */
async function blameGates(run: Run, gates: Proof[]): Promise<Findings["gates"]> {
  const { baseline, tree } = campaignOf(run.journal);
  const red = checksOf(run.contract).filter((check) =>
    gates.some((gate) => !gate.green && gate.definition === check.definition),
  );
  if (red.length === 0 || baseline.tree === tree) return gates;
  takeAsGiven(run.journal, baseline.tree);
  const before = (await proveAll(candidateOf(run), red)).filter(
    ({ green, problem }) => !green && problem !== "missing",
  );
  return gates.map((gate) => ({ ...gate, redBefore: before.some(({ definition }) => definition === gate.definition) }));
}

/** Points the checker to what the work did to tests, fixtures and the checks' settings. */
function remarkOnJudgeFiles(journal: Journal, trees: Trees): void {
  const { baseline, tree } = campaignOf(journal);
  const edits = judgeEdits(trees, baseline.tree, tree, { prefix: journal.paths.prefix, scripts: new Set() });
  recordRemarks(journal, { remarks: remarksOn(edits) });
}

async function examine(run: Run): Promise<Findings> {
  const [campaign, { state }] = [campaignOf(run.journal), run.journal.ledger];
  let criteria: Reviewed[] | undefined;
  let gates: Findings["gates"] = [];
  let halted: Ending | undefined;
  try {
    gates = (await proveAll(candidateOf(run))).filter(({ gate }) => gate !== undefined);
    await observeAll(candidateOf(run));
    await proveBeside(
      candidateOf(run),
      new Map(run.contract.criteria.map(({ id }) => [id, campaign.baseline.tree])),
      false,
    );
    remarkOnJudgeFiles(run.journal, run.folders.branch.trees);
    const ready = criterionStates(state).flatMap(({ id, proof }) => (proof?.green === false ? [] : id));
    await askChecker(checkerOf(run), ready);
    criteria = criterionStates(state).map(reviewed);
    gates = await blameGates(run, gates);
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    halted = error.ending;
  }
  return { criteria: criteria ?? criterionStates(state).map(reviewed), gates, halted, campaign };
}

function verdictOf({ criteria, gates, halted }: Findings): Review["verdict"] {
  const brokenGate = !halted && gates.some(({ green, redBefore }) => !green && !redBefore);
  if (brokenGate || criteria.some(({ result }) => result === "red" || result === "fail")) return "fail";
  return !halted && criteria.every(({ result }) => result === "pass") ? "pass" : "undecided";
}

/** Proves and verifies a revision, or the files as they are, on a copy. The original is only read. */
export async function review(contract: Contract, subject: Subject, options: InCopyOptions): Promise<Review> {
  const paths = pathsOfContract(contract);
  const source = paths.repository && new Git(paths.repository.root);
  const [named, base] = [subject.revision, subject.base].map((name) => name && commitOf(source, name));
  // No maker is called, so a copy of the checker stands in for it. The checker goes first, so that a refusal names it.
  await requireAgent(contract, "checker", contract.checker);
  const resolved = await preflight({ ...contract, maker: { ...contract.checker } });

  using temporary = new TemporaryFolders(contract, paths, source);
  const { branch } = temporary;
  const commit = named ?? (await temporary.commitFiles());
  const head = source?.resolve("HEAD^{commit}");
  const committed = named !== undefined || commit === head;
  const fork = base ? forkFrom(branch.git, commit, base) : committed && source ? defaultFork(source, commit) : head;
  const [since, tree] = [fork ? branch.treeOf(fork) : temporary.emptyTree(), branch.treeOf(commit)];
  return await runInCopy({ contract, resolved, temporary, commit, since }, options, async (run, borrowed) => {
    const findings = await examine(run);
    return {
      verdict: verdictOf(findings),
      commit: committed ? commit : undefined,
      base: fork,
      tree,
      changed: branch.trees.changes(since, tree).length,
      borrowed,
      remarks: findings.campaign.remarks,
      ...findings,
      copy: options.keep ? run.folders.proof.directory : undefined,
    };
  });
}
