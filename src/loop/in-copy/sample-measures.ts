// Runs each measure on the tree that a run would start from, often enough to see its noise.

import type { Contract } from "../../contract/schema.ts";
import { readState } from "../../ledger/read.ts";
import { isSteady } from "../../ledger/series.ts";
import { Git } from "../../system/git.ts";
import { pathsOfContract } from "../../system/loop-paths.ts";
import { TemporaryFolders } from "../../workspace/temporary.ts";
import { candidateOf } from "../context.ts";
import { requireUnmaskedTasks, unlessCrashed } from "../measuring/masked.ts";
import { definitionIn, subjectsOf } from "../measuring/pinned.ts";
import { byTurns, type Numbered, type Turns } from "../measuring/turns.ts";
import { withoutAgents } from "./as-proven.ts";
import { runInCopy } from "./run-in-copy.ts";
import { startingCommit } from "./starting-commit.ts";

const [FEWEST, MOST] = [3, 10];
const PATIENCE_MS = 60_000;

export async function sampleMeasures(contract: Contract, signal: AbortSignal): Promise<[Numbered, Turns][]> {
  const [paths, controller] = [pathsOfContract(contract), new AbortController()];
  signal.addEventListener("abort", () => controller.abort(signal.reason), { once: true });
  const source = paths.repository && new Git(paths.repository.root);
  using temporary = new TemporaryFolders(contract, paths, source);
  const commit = await (source ? startingCommit(temporary, readState(paths)) : temporary.commitFiles());
  const stage = { contract, resolved: await withoutAgents(), temporary, commit, since: commit };
  return await runInCopy(stage, { controller }, async (run) => {
    const candidate = candidateOf(run);
    const samples: [Numbered, Turns][] = [];
    for (const subject of subjectsOf(candidate)) {
      const { scripts } = await definitionIn(candidate, subject.measure);
      await requireUnmaskedTasks(candidate, subject);
      const deadline = Date.now() + PATIENCE_MS;
      const turns = await byTurns(candidate, subject, { own: candidate.tree }, ({ own, steady }) =>
        own.length >= FEWEST && (own.length >= MOST || Date.now() > deadline || (steady && isSteady(own)))
          ? true
          : undefined,
      );
      samples.push([subject, await unlessCrashed(candidate, subject, scripts, { own: candidate.tree }, turns)]);
    }
    return samples;
  });
}
