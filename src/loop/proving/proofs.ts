import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { resolveCheck } from "../../guard/resolve-check.ts";
import type { Entry, ProofResult } from "../../ledger/events.ts";
import type { Campaign } from "../../ledger/state.ts";
import { historyOf, wasRedOn } from "../../ledger/state.ts";
import type { Check, ReportedProof } from "../../prove/checks.ts";
import { mustPassOf } from "../../prove/must-pass.ts";
import { fingerprintOf } from "../../prove/noise/noise.ts";
import type { Proven } from "../../prove/prove.ts";
import { PROVE_EXIT } from "../../prove/prove.ts";
import type { Repeats } from "../../prove/repeats.ts";
import { runsAgainst } from "../../prove/repeats.ts";
import { runnerNotice } from "../../prove/unread-runner.ts";
import type { CommandSpec } from "../../system/command.ts";
import { formatCommand } from "../../system/command.ts";
import { lstatOf } from "../../system/files.ts";
import { campaignOf, doing, logName } from "../journal.ts";
import { baselineOf, storeBaseline, storedBaseline } from "./baseline.ts";
import type { Candidate } from "./candidate.ts";
import { withHoldout } from "./holdout.ts";
import { noiseOf, writeRecord } from "./records.ts";
import { weakening } from "./weakening.ts";

/** Taken for a check that was red on a tree and is later green on it. */
const UNKNOWN_RATE = 0.5;

/** How often a check is run on `tree`. Pure. */
function repeatsFor({ criterion, definition }: Check, campaign: Campaign, tree: string): Repeats {
  const last = campaign.proofs.get(definition);
  if (!criterion) return { green: 1, twiceIfRed: !last };
  const { mixedRuns, flaky } = historyOf(campaign, criterion.id);
  const rate =
    mixedRuns.all > 0
      ? mixedRuns.red / mixedRuns.all
      : flaky || wasRedOn(campaign, definition, tree)
        ? UNKNOWN_RATE
        : 0;
  // One run shows that other work has not broken what was proven, unless the contract asks for more than the usual two.
  const isProven =
    last?.green && last.tree !== tree && campaign.open?.criterion !== criterion.id && criterion.confirm <= 2;
  return {
    green: Math.max(isProven ? 1 : criterion.confirm, runsAgainst(rate)),
    twiceIfRed: !last,
    flaky: mixedRuns.all > 0,
    samples: mixedRuns.all === 0,
  };
}

/** Where a proof goes once it is made. By default that is the ledger. */
export type Recorder = (entry: Entry) => void;

/** Runs a check, which is green only if it is still the check that was pinned. The first run on the pinned tree is its baseline. */
async function againstBaseline(
  candidate: Candidate,
  { command, allowMasked, criterion }: Check,
  times: Repeats,
  log: string,
): Promise<Proven> {
  using noise = noiseOf(candidate.journal, command);
  const baseline = storedBaseline(candidate, command);
  // The goal may be to replace the tests, runner and all.
  const expectSummary = !!baseline?.report && !baseline.quiet && candidate.unpinnedChanges().length === 0;
  // A pin that a referee has yet to allow must not make old failures of new ones.
  const reference = storedBaseline({ journal: candidate.journal, pin: campaignOf(candidate.journal).pin }, command);
  const mustPass = criterion && mustPassOf(criterion, reference);
  const measured = await candidate.run(command, log, {
    times,
    noise,
    mustPass,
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

async function unguardedIn(
  { contract, folder }: Candidate,
  command: CommandSpec,
  run: ProofResult,
): Promise<string | undefined> {
  if (run.tests) return undefined;
  const { starts } = await resolveCheck(folder, command);
  const notice = runnerNotice(contract, command, { starts, directory: folder.directory }, run);
  return notice ? `${notice.text}. ${notice.next}` : undefined;
}

/** Runs one check on the files as they are, unless the `same` command has just run on them. */
export async function proveOne(
  candidate: Candidate,
  check: Check,
  record: Recorder = (entry) => candidate.journal.ledger.record(entry),
  same?: ReportedProof,
): Promise<ReportedProof> {
  const [{ journal, tree }, { command, definition, criterion }] = [candidate, check];
  const times = repeatsFor(check, campaignOf(journal), tree);
  const log = same?.log ?? logName(journal, criterion ? `check-${criterion.id}` : "gate");
  using _step = doing(journal, criterion ? `checking ${criterion.id}` : `running the gate ${formatCommand(command)}`);
  const isFirst = !same && !campaignOf(journal).proofs.has(definition);
  const own = same
    ? { ...same, criterion: undefined, durationMs: 0 }
    : await againstBaseline(candidate, check, times, log);
  const { report, ...facts } =
    own.green && criterion?.holdout ? await withHoldout(candidate, criterion.holdout, own, log) : own;
  const proof = {
    ...facts,
    ...(criterion ? { criterion: criterion.id } : { gate: formatCommand(command) }),
    tree,
    definition,
    unguarded: isFirst ? await unguardedIn(candidate, command, own) : undefined,
    log,
    record: report && !facts.green ? writeRecord(journal.paths, report) : undefined,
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

/** A planned criterion shares its command with a gate and with other criteria. One green run of it serves them all. Pure. */
function sameRun(check: Check, checks: Check[], proofs: ReportedProof[], times: Repeats): ReportedProof | undefined {
  if (check.criterion && (!check.criterion.planned || check.criterion.mustPass)) return undefined;
  return proofs.find(
    ({ green, oldFailures, runs }, index) =>
      green &&
      !oldFailures &&
      runs.length >= times.green &&
      checks[index]?.criterion?.planned &&
      isDeepStrictEqual(checks[index].command, check.command),
  );
}

/** Runs checks on the candidate, one after the other in a clean proof folder, and records their proofs. */
export async function proveAll(
  candidate: Candidate,
  checks: Check[] = candidate.checks,
  record?: Recorder,
): Promise<ReportedProof[]> {
  if (candidate.pin.tree !== candidate.tree) for (const { command } of checks) await baselineOf(candidate, command);
  await candidate.show();
  const [campaign, proofs] = [campaignOf(candidate.journal), [] as ReportedProof[]];
  for (const check of checks) {
    const same = sameRun(check, checks, proofs, repeatsFor(check, campaign, candidate.tree));
    const proof = await proveOne(candidate, check, record, same);
    proofs.push(proof);
    // While a planner's tests fail, the other checks say nothing about the work.
    if (!proof.green && proof.criterion !== undefined && proof.criterion === campaign.plans.testing) break;
  }
  await noteCheckOutput(candidate);
  return proofs;
}

/** `wanted`, with the checks before them, which may build what they need. */
export const upTo = (checks: Check[], wanted: (check: Check, index: number) => boolean): Check[] =>
  checks.slice(0, checks.findLastIndex(wanted) + 1);
