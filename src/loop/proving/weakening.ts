// Whether a run of a check is still the check that its baseline knew.

import { isFlagged } from "../../contract/checks.ts";
import { leafOf, listOf, shortfall } from "../../guard/compare.ts";
import type { Layout } from "../../guard/edits.ts";
import { judgeEdits } from "../../guard/edits.ts";
import { matcher } from "../../guard/scope.ts";
import { differsOnlyInLayout, lostLines } from "../../guard/test-text.ts";
import type { CommandSpec } from "../../system/command.ts";
import type { Run } from "../context.ts";
import { campaignOf } from "../context.ts";
import type { Baseline, Measured } from "./baseline.ts";
import { storeBaseline } from "./baseline.ts";
import { experiment } from "./experiment.ts";

const OUTPUT = /(?:^|[/_.-])(?:out|output|logs?|reports?|results?|tmp|temp|cache|actual|coverage)[/_.-]/i;

export const isUnpinned = ({ contract, paths }: Run): ((path: string) => boolean) =>
  matcher(contract.workspace.unpin, paths.prefix);

/** The paths that differ from the pinned tree with the contract's leave. */
export function unpinnedChanges(run: Run): string[] {
  const { pin, tree } = campaignOf(run);
  return run.workspace.trees.changedPaths(pin.tree, tree).filter(isUnpinned(run));
}

function rewrittenTests(run: Run, { scripts, rewrites }: Baseline, { from, to }: Measured): string | undefined {
  const { trees } = run.workspace;
  const layout: Layout = { prefix: run.paths.prefix, scripts: new Set(scripts) };
  const unpinned = isUnpinned(run);
  const touched = trees
    .changes(from, to)
    .filter(({ path, status }) => status !== "added" && !rewrites.includes(path) && !unpinned(path));
  const edits = judgeEdits(
    trees,
    from,
    trees.mix(
      from,
      to,
      touched.map(({ path }) => path),
    ),
    layout,
  ).filter(({ path, kind, before, after }) =>
    kind === "fixture"
      ? !OUTPUT.test(path) && lostLines(before, after).length > 0
      : !differsOnlyInLayout(before, after),
  );
  const pinned = [
    ...trees
      .texts(
        campaignOf(run).pin.tree,
        edits.map(({ path }) => path),
      )
      .keys(),
  ];
  return pinned.length > 0 ? `Judge files were rewritten while the check ran: ${listOf(pinned)}.` : undefined;
}

async function lostTests(
  run: Run,
  command: CommandSpec,
  { report, quiet }: Baseline,
  now: Measured,
): Promise<string | undefined> {
  // The baseline may be older than `exitOnly`.
  if (!now.report && (quiet || isFlagged(run.contract, command, "exitOnly"))) return undefined;
  const { git, trees } = run.workspace;
  const { pin, tree } = campaignOf(run);
  const isWritten = (name: string): boolean => git.ask(["grep", "-qIF", "-e", leafOf(name), pin.tree]) !== undefined;
  const lost = report && shortfall(report, now.report, isWritten);
  const unpinned = lost ? unpinnedChanges(run) : [];
  if (unpinned.length === 0) return lost;
  // No runner says which file each test is in. The baseline with the unpinned files as they are now shows which remain.
  const rest = await experiment(run, trees.mix(pin.tree, tree, unpinned), command, "unpinned");
  return rest.report && shortfall(rest.report, now.report, isWritten);
}

/** Why a run that exited 0 is not the check that the baseline knew. The first run on the pinned tree becomes the baseline. */
export async function weakening(
  run: Run,
  command: CommandSpec,
  baseline: Baseline | undefined,
  now: Measured,
  exitedWell: boolean,
): Promise<string | undefined> {
  if (!baseline) return storeBaseline(run, command, now).then(() => undefined);
  return rewrittenTests(run, baseline, now) ?? (exitedWell ? lostTests(run, command, baseline, now) : undefined);
}
