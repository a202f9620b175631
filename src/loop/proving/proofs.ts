import { join } from "node:path";
import type { Entry, Proof } from "../../ledger/events.ts";
import { historyOf, wasRedOn } from "../../ledger/state.ts";
import type { Check, ReportedProof } from "../../prove/checks.ts";
import { fingerprintOf } from "../../prove/failure.ts";
import type { Proven } from "../../prove/prove.ts";
import { PROVE_EXIT } from "../../prove/prove.ts";
import { formatCommand } from "../../system/command.ts";
import { lstatOf } from "../../system/files.ts";
import { Halt } from "../halt.ts";
import { campaignOf, doing, logName } from "../journal.ts";
import { baselineOf, storeBaseline, storedBaseline } from "./baseline.ts";
import type { Candidate } from "./candidate.ts";
import { withHoldout } from "./holdout.ts";
import { weakening } from "./weakening.ts";

const RUNS_ONCE_FLAKY = 3;

/** Where a proof goes once it is made. By default that is the ledger. */
export type Recorder = (entry: Entry) => void;

/** Runs a check, which is green only if it is still the check that was pinned. The first run on the pinned tree is its baseline. */
async function againstBaseline(
  candidate: Candidate,
  { command, allowMasked }: Check,
  times: number,
  log: string,
): Promise<Proven> {
  const baseline = storedBaseline(candidate, command);
  // The goal may be to replace the tests, runner and all.
  const expectSummary = !!baseline?.report && !baseline.quiet && candidate.unpinnedChanges().length === 0;
  const measured = await candidate.run(command, log, {
    times,
    expectSummary,
    onMask: allowMasked ? "allow" : "refuse",
  });
  const { from: _from, to: _to, ...result } = measured;
  if (result.problem === "masked") return result;
  if (!baseline) await storeBaseline(candidate, command, measured);
  const excerpt = baseline && (await weakening(candidate, command, baseline, measured));
  return excerpt
    ? {
        ...result,
        green: false,
        exit: PROVE_EXIT.unbelievable,
        problem: "weakened",
        excerpt,
        fingerprint: fingerprintOf(excerpt),
      }
    : result;
}

async function proveOne(candidate: Candidate, check: Check, record: Recorder): Promise<ReportedProof> {
  const [{ journal, tree }, { command, definition, criterion }] = [candidate, check];
  const campaign = campaignOf(journal);
  const flaky =
    criterion !== undefined && (historyOf(campaign, criterion.id).flaky || wasRedOn(campaign, definition, tree));
  const times = Math.max(criterion?.confirm ?? 1, flaky ? RUNS_ONCE_FLAKY : 1);
  const log = logName(journal, criterion ? `check-${criterion.id}` : "gate");
  using _step = doing(journal, criterion ? `checking ${criterion.id}` : `running the gate ${formatCommand(command)}`);
  const own = await againstBaseline(candidate, check, times, log);
  const { report, ...facts } =
    own.green && criterion?.holdout ? await withHoldout(candidate, criterion.holdout, own, log) : own;
  const proof = {
    ...(criterion ? { criterion: criterion.id } : { gate: formatCommand(command) }),
    ...facts,
    tree,
    definition,
    log,
  };
  record({ type: "proof", ...proof });
  return { ...proof, report };
}

/** Notes the paths that checks have written, since a maker that runs a check writes them too. */
export async function noteCheckOutput({ folder, trees, tree, journal: { ledger } }: Candidate): Promise<void> {
  const written = trees.changes(tree, await folder.disk.latest());
  const unknown = (added: boolean, known: Set<string>): string[] =>
    written.flatMap(({ path, status }) => ((status === "added") === added && !known.has(path) ? path : []));
  const [created, rewritten] = [
    unknown(true, ledger.state.byproducts.created),
    unknown(false, ledger.state.byproducts.rewritten),
  ];
  const empty = created.filter((path) => lstatOf(join(folder.root, path))?.size === 0);
  if (created.length + rewritten.length > 0) ledger.record({ type: "byproducts", created, rewritten, empty });
}

/** Runs checks on the candidate, one after the other in a clean proof folder, and records their proofs. */
export async function proveAll(
  candidate: Candidate,
  checks: Check[] = candidate.checks,
  record?: Recorder,
): Promise<ReportedProof[]> {
  if (candidate.pin.tree !== candidate.tree) for (const { command } of checks) await baselineOf(candidate, command);
  await candidate.show();
  const proofs: ReportedProof[] = [];
  for (const check of checks)
    proofs.push(await proveOne(candidate, check, record ?? ((entry) => candidate.journal.ledger.record(entry))));
  await noteCheckOutput(candidate);
  return proofs;
}

/** `wanted`, with the checks before them, which may build what they need. */
export const upTo = (checks: Check[], wanted: (check: Check, index: number) => boolean): Check[] =>
  checks.slice(0, checks.findLastIndex(wanted) + 1);

/** What was green `before` and is red both in `proofs`, which has one for each check, and on a second run. */
export async function driftIn(
  candidate: Candidate,
  before: Map<string, Proof>,
  proofs: Proof[],
  record?: Recorder,
): Promise<Proof[]> {
  const suspects = candidate.checks.filter(
    ({ definition }, index) => before.get(definition)?.green && !proofs[index]?.green,
  );
  const again: Proof[] = [];
  // The folder stays as the first runs left it, since one check may build what the next needs.
  for (const check of suspects)
    again.push(await proveOne(candidate, check, record ?? ((entry) => candidate.journal.ledger.record(entry))));
  const drift = again.filter(({ green }) => !green);
  const missing = proofs.find(({ problem }) => problem === "missing");
  if (missing && drift.length === 0)
    throw new Halt("needs-human", `The check \`${missing.command}\` has gone missing:\n${missing.excerpt}`);
  return drift;
}
