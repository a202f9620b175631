import type { Payloads, Proof } from "../../ledger/events.ts";
import { campaignOf, type Run } from "../context.ts";
import { proveForDrift } from "../proving/checks.ts";

export interface Rewrite {
  /** The workspace holds it already. */
  tree: string;
  by: Payloads["tree-changed"]["by"];
  /** Proves the tree, and says what is wrong with it. `before` has the proofs of the tree that it replaces. */
  faultOf(before: Map<string, Proof>): Promise<string | undefined>;
  /** Brings back the files of that tree. */
  takeBack(): void;
}

/** Moves the campaign to a tree that no maker made. If that has a fault, the proven tree comes back and the fault is returned. */
export async function tryRewrite(run: Run, { tree, by, faultOf, takeBack }: Rewrite): Promise<string | undefined> {
  const { tree: proven, proofs } = campaignOf(run);
  const before = new Map(proofs);
  // A tree that no ref holds would not outlive `git gc`.
  if (tree !== run.workspace.headTree()) run.workspace.keep(tree, "rewritten");
  run.ledger.record({ type: "tree-changed", tree, by });
  const fault = await faultOf(before);
  if (fault === undefined) return undefined;
  takeBack();
  run.ledger.record({ type: "tree-changed", tree: proven, by });
  await proveForDrift(run, before);
  return fault;
}
