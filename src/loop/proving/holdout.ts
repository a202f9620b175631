// Keeps what a holdout prints and writes away from the maker.

import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Proven } from "../../prove/prove.ts";
import type { CommandSpec } from "../../system/command.ts";
import { holdoutFolder } from "../../workspace/sandbox/confinement.ts";
import type { Candidate } from "./candidate.ts";
import { noiseOf } from "./records.ts";

const FAILED = "The check is green, but a holdout check, which you cannot see, failed. Solve the general problem.";

/** Runs a criterion's holdout after its check was `green`. Only the fact of its failure is passed on. */
export async function withHoldout(
  candidate: Candidate,
  holdout: CommandSpec,
  green: Proven,
  log: string,
): Promise<Proven> {
  const { folder, trees, journal } = candidate;
  const logFile = join(holdoutFolder(journal.paths), "holdout", log);
  using noise = noiseOf(journal, holdout, dirname(dirname(logFile)));
  const before = await folder.disk.latest();
  const result = await candidate.runLocated(holdout, logFile, { noise, times: { green: 1 } }).finally(async () => {
    const after = await folder.disk.latest();
    for (const { path, status } of trees.changes(before, after))
      if (status !== "deleted")
        cpSync(join(folder.root, path), join(`${logFile}.files`, path), { recursive: true, verbatimSymlinks: true });
    folder.disk.checkOut(after, before);
  });
  if (result.green) return green;
  const problem = result.problem === "missing" ? "missing" : "holdout";
  const excerpt = problem === "missing" ? "Its holdout could not be started." : FAILED;
  const { fingerprint, blocked } = result;
  return { ...green, green: false, exit: 1, problem, excerpt, fingerprint, blocked };
}
