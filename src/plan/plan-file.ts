// The versions of `intake.plan`: in the user's checkout, and in a tree.

import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import type { Contract } from "../contract/schema.ts";
import { Refusal } from "../system/errors.ts";
import { withSlashes } from "../system/files.ts";
import type { Git } from "../system/git.ts";
import { truePath } from "../system/paths.ts";
import { blobsIn, textsOf } from "../workspace/trees/blobs.ts";
import type { Item, List, Marks } from "./lists/index.ts";

export const SIZE_LIMIT = 2_000_000;

export const lists = (): Promise<typeof import("./lists/index.ts")> => import("./lists/index.ts");

/** The landed tree, whose plan no agent's unjudged work can have ticked. */
export interface Landed {
  git: Git;
  tree: string;
}

/** The plan in the user's checkout. */
export const planFile = ({ intake, file }: Contract): string | undefined =>
  intake?.plan && resolve(dirname(file), intake.plan);

/** The plan's path in a tree. Undefined if there is no plan, or it lies outside the repository. */
export function planPath(contract: Contract, git: Git): string | undefined {
  const file = planFile(contract);
  const path = file && withSlashes(relative(git.cwd, truePath(file)));
  return path?.startsWith("../") ? undefined : path;
}

const isReadable = (file: string): boolean =>
  existsSync(file) && statSync(file).isFile() && statSync(file).size <= SIZE_LIMIT;

/** The plan as it was saved, byte order mark and line ends included, so that a tick changes nothing else. */
export function planSource(contract: Contract): string {
  const file = planFile(contract) ?? "";
  if (!existsSync(file))
    throw new Refusal(`The plan ${file} does not exist.`, "Create and commit it, or correct `intake.plan`.");
  if (!isReadable(file))
    throw new Refusal(`The plan ${file} is not a file of at most 2 MB.`, "Shorten it, or correct `intake.plan`.");
  return readFileSync(file, "utf8");
}

/** The text that the plan has in that tree. */
export function sourceIn(contract: Contract, { git, tree }: Landed): string | undefined {
  const path = planPath(contract, git);
  if (!path) return undefined;
  const blobs = [...blobsIn(git, tree, [path])].filter(([, { mode, size }]) => mode !== "120000" && size <= SIZE_LIMIT);
  const text = textsOf(git, new Map(blobs)).get(path);
  return text?.includes("\0") ? undefined : text;
}

const placeOf = ({ intake, file }: Contract): Pick<List, "file" | "project"> => ({
  file: intake?.plan,
  project: dirname(file),
});

export const readPlan = async (contract: Contract, text: string): Promise<List> =>
  (await lists()).readList({ ...placeOf(contract), text });

/** Undefined if there is no such version, or it cannot be read. */
export const tryPlan = async (contract: Contract, text: string | undefined): Promise<List | undefined> =>
  (await lists()).versionOf(placeOf(contract), text);

export interface UsersChanges {
  users: List;
  /** The plan where the user's checkout and the loop's branch parted. */
  before?: List;
  /** The open items that the user has added, or added to. */
  news: Item[];
}

/** How the plan in the user's checkout differs from the one that the loop has at `head`. */
export async function usersChanges(
  contract: Contract,
  loops: List,
  { git, head }: { git: Git; head: string },
): Promise<UsersChanges | undefined> {
  if (!existsSync(planFile(contract) ?? "")) return undefined;
  const [{ newsIn, withDeferrals }, users] = [await lists(), await readPlan(contract, planSource(contract))];
  if ((await newsIn(users, loops)).length === 0 && withDeferrals(loops, users) === loops.items) return undefined;
  const fork = git.ask(["merge-base", "HEAD", head]);
  const before = await tryPlan(contract, fork && sourceIn(contract, { git, tree: fork }));
  return { users, before, news: await newsIn(users, loops, before) };
}

/** The user may be halfway through an edit. */
export const unlessRefused = <Value>(reading: Promise<Value>): Promise<Value | undefined> =>
  reading.catch((error) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });

export interface Marking {
  /** The loop's branch, if no maker writes the user's checkout. An item that only the checkout has is brought over. */
  branch?: { git: Git; head: string };
  /** The plan as the campaign found it. */
  original?: string;
}

/** `source` with those items marked as done, or opened again. */
export async function withMarks(
  contract: Contract,
  source: string,
  marks: Marks,
  { branch, original }: Marking = {},
): Promise<string> {
  const [{ combined, marked }, loops] = [await lists(), await readPlan(contract, source)];
  const changes = branch && (await unlessRefused(usersChanges(contract, loops, branch)));
  const isWanted = changes?.news.some(({ id }) => marks.get(id));
  const both = changes && isWanted ? await combined(loops, changes.users, changes.before) : undefined;
  return marked((await tryPlan(contract, both)) ?? loops, marks, await tryPlan(contract, original));
}
