// Whether a run of a check is still the check that its baseline knew.

import { isFlagged } from "../../contract/checks.ts";
import { leafOf, shortfall } from "../../guard/compare.ts";
import { judgeEdits } from "../../guard/edits.ts";
import { differsOnlyInLayout, lostLines } from "../../guard/test-text.ts";
import type { Measured } from "../../prove/in-folder.ts";
import type { CommandSpec } from "../../system/command.ts";
import { listOf } from "../../system/text.ts";
import type { Baseline } from "./baseline.ts";
import type { Candidate } from "./candidate.ts";
import { declaredIn } from "./declared.ts";

const OUTPUT = /(?:^|[/_.-])(?:out|output|logs?|reports?|results?|tmp|temp|cache|actual|coverage)[/_.-]/i;

async function rewrittenTests(
  candidate: Candidate,
  { scripts, rewrites, runners = [] }: Baseline,
  { from, to }: Measured,
): Promise<string | undefined> {
  const { trees, prefix, pin } = candidate;
  const unpinned = candidate.isUnpinned();
  const touched = trees
    .changes(from, to)
    .flatMap(({ path, status }) => (status === "added" || rewrites.includes(path) || unpinned(path) ? [] : path));
  const layout = { prefix, scripts: new Set(scripts), declared: await declaredIn(candidate, [], runners) };
  const edits = judgeEdits(trees, from, trees.mix(from, to, touched), layout).filter(({ path, kind, before, after }) =>
    kind === "fixture"
      ? !OUTPUT.test(path) && lostLines(before, after).length > 0
      : !differsOnlyInLayout(before, after),
  );
  const pinned = [
    ...trees
      .texts(
        pin.tree,
        edits.map(({ path }) => path),
      )
      .keys(),
  ];
  return pinned.length > 0 ? `Judge files were rewritten while the check ran: ${listOf(pinned)}.` : undefined;
}

async function lostTests(
  candidate: Candidate,
  command: CommandSpec,
  { report, quiet }: Baseline,
  now: Measured,
): Promise<string | undefined> {
  const { contract, branch, trees, pin, tree } = candidate;
  // The baseline may be older than `exitOnly`.
  if (!now.report && (quiet || isFlagged(contract, command, "exitOnly"))) return undefined;
  const isWritten = (name: string): boolean =>
    branch.git.ask(["grep", "-qIF", "-e", leafOf(name), pin.tree]) !== undefined;
  const lost = report && shortfall(report, now.report, isWritten);
  const unpinned = lost ? candidate.unpinnedChanges() : [];
  if (unpinned.length === 0) return lost;
  // No runner says which file each test is in. The baseline with the unpinned files as they are now shows which remain.
  const rest = await candidate.experiment(trees.mix(pin.tree, tree, unpinned), command, "unpinned");
  // Later checks may need what this one builds.
  await candidate.experiment(tree, command, "again");
  return rest.report && shortfall(rest.report, now.report, isWritten);
}

/** Why a run is not the check that the baseline knew. */
export async function weakening(
  candidate: Candidate,
  command: CommandSpec,
  baseline: Baseline,
  now: Measured,
): Promise<string | undefined> {
  const exitedWell = now.green || now.problem === "no-tests" || now.problem === "no-summary";
  return (
    (await rewrittenTests(candidate, baseline, now)) ??
    (exitedWell ? lostTests(candidate, command, baseline, now) : undefined)
  );
}
