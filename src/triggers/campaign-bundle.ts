// A campaign as one git commit: its ledger, its lease, its branch and the trees that its events name.
import { existsSync } from "node:fs";
import { eventsOf, mirrorFile } from "../ledger/read.ts";
import { type Git, OWN_IDENTITY } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import { type Lease, parseLease } from "../workspace/lease.ts";

export interface CampaignBundle {
  commit: string;
  ledger: string;
  lease: Lease;
}

export const readBundle = (git: Git, commit: string): CampaignBundle => ({
  commit,
  ledger: git.raw(["cat-file", "blob", `${commit}:ledger.jsonl`]),
  lease: parseLease(git.run(["cat-file", "blob", `${commit}:lease.json`])),
});

/** The trees of the current campaign that this repository has, rejected attempts included. */
function treesOf(git: Git, paths: Paths): string[] {
  const trees = new Set<string>();
  for (const event of eventsOf(mirrorFile(paths))) {
    if (event.type === "campaign-started") trees.clear();
    if ("tree" in event && event.tree) trees.add(event.tree);
  }
  const found = git.run(["cat-file", "--batch-check=%(objectname) %(objecttype)"], {
    input: [...trees, ""].join("\n"),
  });
  return found.split("\n").flatMap((line) => (line.endsWith(" tree") ? line.split(" ", 1) : []));
}

export function writeBundle(git: Git, paths: Paths, lease: Lease, previous: string | undefined): string {
  const store = (args: string[], input?: string): string =>
    git.run(["hash-object", "-w", "--no-filters", ...args], { input });
  const ledger = existsSync(mirrorFile(paths)) ? store([mirrorFile(paths)]) : store(["--stdin"], "");
  const entries = [
    `100644 blob ${ledger}\tledger.jsonl`,
    `100644 blob ${store(["--stdin"], JSON.stringify(lease))}\tlease.json`,
    ...treesOf(git, paths).map((tree) => `040000 tree ${tree}\t${tree}`),
  ];
  const tree = git.run(["mktree"], { input: `${entries.join("\n")}\n` });
  const parents = [previous, lease.tip].flatMap((parent) => (parent ? ["-p", parent] : []));
  const message = lease.holder ? "Take the campaign" : "Hand the campaign on";
  return git.run(["commit-tree", "--no-gpg-sign", ...parents, "-m", message, tree], { env: OWN_IDENTITY });
}
