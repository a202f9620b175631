import { join } from "node:path";
import { announce } from "../../agents/activity.ts";
import { fromProject } from "../../agents/launch.ts";
import { gateOf } from "../../contract/checks.ts";
import type { Criterion } from "../../contract/schema.ts";
import { definitionOf, gateDefinition } from "../../contract/terms.ts";
import type { Proof } from "../../ledger/events.ts";
import { historyOf, wasRedOn } from "../../ledger/state.ts";
import type { TestReport } from "../../ledger/test-report.ts";
import { fingerprintOf } from "../../prove/failure.ts";
import { PROVE_EXIT, type Proven } from "../../prove/prove.ts";
import { argvOf, type CommandSpec, formatCommand } from "../../system/command.ts";
import { campaignOf, Halt, logName, type Run } from "../context.ts";
import { baselineForProof, measure } from "./baseline.ts";
import { outOfSight } from "./holdout.ts";
import { runAsCheck } from "./run-once.ts";
import { sweepAfterChecks } from "./tidy.ts";
import { unpinnedChanges, weakening } from "./weakening.ts";

/** A criterion's check, or a gate. */
export interface Check {
  command: CommandSpec;
  definition: string;
  criterion?: Criterion;
  allowMasked?: boolean;
}

/** A proof, with the names of its tests, which the ledger does not keep. */
export interface ReportedProof extends Proof {
  report?: TestReport;
}

const RUNS_ONCE_FLAKY = 3;
const HOLDOUT_FAILED =
  "The check is green, but a holdout check, which you cannot see, failed. Solve the general problem.";

export function checksOf({ contract }: Run): Check[] {
  const criteria = contract.criteria.flatMap((criterion): Check[] =>
    criterion.check
      ? [
          {
            command: criterion.check,
            definition: definitionOf(criterion, contract.goal),
            criterion,
            allowMasked: criterion.allowMasked,
          },
        ]
      : [],
  );
  const gates = contract.gates.map((gate): Check => {
    const { check, allowMasked } = gateOf(gate);
    return { command: check, definition: gateDefinition(gate), allowMasked };
  });
  return [...criteria, ...gates];
}

/** Only the fact of a holdout's failure is passed on. */
async function withHoldout(run: Run, holdout: CommandSpec, green: Proven, log: string): Promise<Proven> {
  const command = fromProject(await argvOf(holdout), run.contract);
  const result = await outOfSight(run, log, (logFile) => runAsCheck(run, command, logFile));
  if (result.green) return green;
  const problem = result.problem === "missing" ? "missing" : "holdout";
  const excerpt = problem === "missing" ? "Its holdout could not be started." : HOLDOUT_FAILED;
  return { ...green, green: false, exit: 1, problem, excerpt, fingerprint: result.fingerprint };
}

/** Runs a check, which is green only if it is still the check that was pinned. */
async function againstBaseline(
  run: Run,
  { command, allowMasked, definition }: Check,
  times: number,
  logFile: string,
): Promise<Proven> {
  const baseline = await baselineForProof(run, command);
  // The goal may be to replace the tests, runner and all.
  const expectSummary = !!baseline?.report && !baseline.quiet && unpinnedChanges(run).length === 0;
  const onMask = allowMasked ? "allow" : "refuse";
  const [result, measured] = await measure(
    run,
    () => runAsCheck(run, command, logFile, { times, expectSummary, onMask }),
    definition === checksOf(run).at(-1)?.definition,
  );
  if (result.problem === "masked") return result;
  const exitedWell = result.green || result.problem === "no-tests" || result.problem === "no-summary";
  const excerpt = await weakening(run, command, baseline, measured, exitedWell);
  if (!excerpt) return result;
  return {
    ...result,
    green: false,
    exit: PROVE_EXIT.unbelievable,
    problem: "weakened",
    excerpt,
    fingerprint: fingerprintOf(excerpt),
  };
}

async function proveOne(run: Run, check: Check): Promise<ReportedProof> {
  const { command, definition, criterion } = check;
  const campaign = campaignOf(run);
  const flaky =
    criterion !== undefined &&
    (historyOf(campaign, criterion.id).flaky || wasRedOn(campaign, definition, campaign.tree));
  const times = Math.max(criterion?.confirm ?? 1, flaky ? RUNS_ONCE_FLAKY : 1);
  const log = logName(run, criterion ? `check-${criterion.id}` : "gate");
  using _step = announce(run, criterion ? `checking ${criterion.id}` : `running the gate ${formatCommand(command)}`);
  let result = await againstBaseline(run, check, times, join(run.paths.home, log));
  if (result.green && criterion?.holdout) result = await withHoldout(run, criterion.holdout, result, log);
  const subject = criterion ? { criterion: criterion.id } : { gate: formatCommand(command) };
  const { report, ...facts } = result;
  const proof = { ...subject, ...facts, tree: campaign.tree, definition, log };
  run.ledger.record({ type: "proof", ...proof });
  return { ...proof, report };
}

/** Runs checks on the current tree and records their proofs. The tree is the same afterwards. */
export async function proveAll(run: Run, checks: Check[] = checksOf(run)): Promise<ReportedProof[]> {
  const proofs: ReportedProof[] = [];
  try {
    for (const check of checks) proofs.push(await proveOne(run, check));
  } finally {
    sweepAfterChecks(run);
  }
  return proofs;
}

/** What was green `before` and is now red on two runs. Everything is proven, unless `proven` has the first run. */
export async function proveForDrift(run: Run, before: Map<string, Proof>, proven?: Proof[]): Promise<Proof[]> {
  const checks = checksOf(run);
  const proofs = proven ?? (await proveAll(run, checks));
  const suspects = checks.filter(({ definition }, index) => before.get(definition)?.green && !proofs[index]?.green);
  const drift = suspects.length > 0 ? (await proveAll(run, suspects)).filter(({ green }) => !green) : [];
  const missing = proofs.find(({ problem }) => problem === "missing");
  if (missing && drift.length === 0) {
    throw new Halt("needs-human", `The check \`${missing.command}\` has gone missing:\n${missing.excerpt}`);
  }
  return drift;
}
