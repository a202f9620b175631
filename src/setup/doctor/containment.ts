import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { AgentAdapter } from "proofloop/sdk";
import type { Contract } from "../../contract/schema.ts";
import { PROVE_IN_WORKSPACE } from "../../contract/schema.ts";
import type { Signals, Survey } from "../../discover/survey/survey.ts";
import { readState } from "../../ledger/read.ts";
import { isolationOf } from "../../loop/run.ts";
import { argvOf } from "../../system/command.ts";
import { Refusal } from "../../system/errors.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { isBelow } from "../../system/paths.ts";
import { oneLine } from "../../system/text.ts";
import { branchOf } from "../../workspace/branch.ts";
import { operatorFiles } from "../../workspace/checkout.ts";
import { foldersHome } from "../../workspace/copies/location.ts";
import { hidesInOwnFolder, sandboxRecord } from "../../workspace/sandbox/confinement.ts";
import { holdoutFiles } from "../../workspace/sandbox/holdouts.ts";
import { stopRequest } from "../../workspace/stop-request.ts";
import { about, type Item } from "./item.ts";

const { ok, warn, fail } = about("workspace");

function isolation(contract: Contract, paths: Paths, { uncommitted, branch }: Signals): Item[] {
  const state = readState(paths);
  const [own, isSeparate] = [branchOf(paths.name), isolationOf(contract, state, {}) === "worktree"];
  if (!paths.repository)
    return contract.workspace.isolation === "worktree"
      ? [fail("`isolation: worktree` needs a git repository, and there is none", "Run `git init` and commit.")]
      : [warn("There is no git repository, so the loop works in place and keeps snapshots", "git init")];
  const operators = operatorFiles(contract, paths);
  const work = oneLine(uncommitted.filter((path) => !operators.includes(path)).join(", "));
  const items = [
    ok(
      `The work lands on ${own}, from ${isSeparate ? `a copy in ${dirname(foldersHome(paths))}` : "this checkout"}, and is never pushed`,
    ),
  ];
  if (contract.workspace.proveIn === "workspace")
    items.push(warn(`The checks run in the maker's folder. ${PROVE_IN_WORKSPACE}`));
  const goesOn = state.campaign?.met === false;
  if (goesOn) items.push(ok("The open campaign goes on from its own work, so that is what the checks are run on"));
  if (work && isSeparate && goesOn)
    items.push(warn(`Your uncommitted work is no part of it: ${work}`, "`proofloop run --fresh` starts from it."));
  else if (work && isSeparate) items.push(ok(`A new campaign starts from your uncommitted work: ${work}`));
  else if (work && branch === own) items.push(warn(`There is uncommitted work, which must be the loop's own: ${work}`));
  else if (work)
    items.push(
      fail(`There is uncommitted work: ${work}`, "Commit or stash it, or set workspace.isolation to worktree."),
    );
  return items;
}

function production(contract: Contract, signals: Signals, maker: AgentAdapter | undefined): Item[] {
  const signs = oneLine(signals.production.map(({ source, evidence }) => `${source}: ${evidence}`).join("; "), 400);
  if (!contract.production)
    return signs
      ? [warn(`There are signs of production. ${signs}`, "Point it elsewhere, or set `production: true`.")]
      : [ok("Nothing points at production")];
  if (contract.workspace.forbid.length === 0)
    return [
      warn("This environment reaches production, and only pushing is forbidden", "List more in workspace.forbid."),
    ];
  return maker?.abilities?.forbid
    ? [ok("This environment reaches production, and the maker denies the forbidden commands")]
    : [warn("This environment reaches production, and the maker is only asked to avoid the forbidden commands")];
}

function sandbox(contract: Contract, paths: Paths): Item {
  try {
    const inPlace = !paths.repository || isolationOf(contract, readState(paths), {}) === "branch";
    const { mode, by, gap } = sandboxRecord(contract, inPlace);
    if (gap) return warn(gap, "On Linux, install bubblewrap and allow it user namespaces.");
    return by
      ? ok(`The ${mode} sandbox is enforced by ${by}`)
      : warn("The sandbox is off, so agents and checks can reach all that you can");
  } catch (error) {
    if (error instanceof Refusal) return fail(error.message);
    throw error;
  }
}

async function visibleHoldouts(contract: Contract, paths: Paths): Promise<Item[]> {
  const [{ criteria }, { project }] = [contract, paths];
  const hidden =
    criteria.some(({ holdout }) => holdout) && hidesInOwnFolder(contract)
      ? await holdoutFiles(contract, paths, project)
      : [];
  const items: Item[] = [];
  for (const { id, holdout } of criteria) {
    const filePaths = holdout ? (await argvOf(holdout)).map((word) => resolve(project, word)) : [];
    if (filePaths.some((path) => isBelow(project, path) && existsSync(path) && !hidden.includes(path)))
      items.push(warn(`The holdout of "${id}" lies in the project, where the maker can read it`, "Move it outside."));
  }
  return items;
}

/** Whether the loop's work stays where it belongs. */
export async function inspectContainment(
  contract: Contract,
  paths: Paths,
  { signals }: Survey,
  adapters: AgentAdapter[],
): Promise<Item[]> {
  const stopped = stopRequest(paths);
  const maker = adapters.find(({ name }) => name === contract.maker.agent);
  return [
    ...isolation(contract, paths, signals),
    ...production(contract, signals, maker),
    sandbox(contract, paths),
    ...(await visibleHoldouts(contract, paths)),
    ...(stopped ? [warn(`The loop is stopped: ${stopped}`, "proofloop resume")] : []),
  ];
}
