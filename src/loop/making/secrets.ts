// Looks for the user's secrets in what a maker left, before anything else reads it.

import { join } from "node:path";
import { secretViolations } from "../../guard/secrets.ts";
import type { Violation } from "../../ledger/events.ts";
import { mayHoldSecrets } from "../../system/secret-files.ts";
import { markSecrets } from "../../system/secret-marks.ts";
import { wordsIn } from "../../workspace/trees/blobs.ts";
import { filesHolding } from "../../workspace/trees/find-texts.ts";
import type { Keeper } from "../proving/candidate.ts";

/**
 * Learns the secrets that the agents were given and those that the maker wrote into its folder `root`. Marks those that
 * a diff of the two trees would show, for a report made when they are no longer set.
 */
export function noteSecrets({ contract, journal, branch }: Keeper, root: string, from: string, to: string): void {
  const { secrets } = journal.ledger;
  const changed = branch.trees.changedPaths(from, to);
  for (const { env, fallback } of [contract.maker, contract.checker])
    for (const variables of [env, fallback?.env]) secrets.learnVariables(variables ?? {});
  secrets.learnMakers(changed.filter(mayHoldSecrets).map((path) => join(root, path)));
  markSecrets(journal.paths, wordsIn(branch.git, [from, to], changed, secrets.values));
}

/** The violation, if the tree `to` gains a secret over `from`. */
export function secretsGained({ journal: { ledger, paths }, branch }: Keeper, from: string, to: string): Violation[] {
  const changes = branch.trees.changes(from, to).filter(({ status }) => status !== "deleted");
  // A run that finds a maker's work in the checkout has read that maker's new env files as if they were the user's.
  const inPlace = ledger.state.workspace?.isolation !== "worktree";
  const added = new Set(
    changes.flatMap(({ path, status }) => (inPlace && status === "added" ? join(branch.git.cwd, path) : [])),
  );
  const guarded = ledger.secrets.guarded().filter(({ sources }) => !sources.every((file) => added.has(file)));
  const suspects = filesHolding(
    branch.git,
    to,
    guarded.flatMap(({ texts }) => texts),
    changes.map(({ path }) => path),
  );
  const places = guarded.map(({ texts }) => {
    const now = filesHolding(branch.git, to, texts, suspects);
    return { now, before: now.length > 0 ? filesHolding(branch.git, from, texts) : [] };
  });
  return secretViolations(places, (path) => !paths.repository && mayHoldSecrets(path));
}
