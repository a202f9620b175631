// What the user has in their checkout. Nothing here writes to it.

import { existsSync, lstatSync } from "node:fs";
import { basename, join } from "node:path";
import { contractsIn, isContractName } from "../contract/loops.ts";
import type { Contract } from "../contract/schema.ts";
import { readText } from "../system/files.ts";
import { Git } from "../system/git.ts";
import type { Paths } from "../system/loop-paths.ts";
import { once } from "../system/once.ts";
import { isSecretFile, mayHoldSecrets } from "../system/secret-files.ts";
import { Secrets } from "../system/secrets.ts";
import { headOf } from "./branch.ts";
import { submodulesIn } from "./copies/gitmodules.ts";
import type { LoopBranch } from "./loop-branch.ts";
import { STEERING_FILE, STOP_FILE } from "./stop-request.ts";
import { blobsIn } from "./trees/blobs.ts";
import { filesHolding } from "./trees/find-texts.ts";
import { ignoreFlags } from "./trees/scan.ts";

/** The operator's files, which may change at any time and are never part of the work. */
export const operatorFiles = (contract: Pick<Contract, "file">, { prefix, project }: Paths): string[] =>
  [...new Set([basename(contract.file), ...contractsIn(project)]), STEERING_FILE, STOP_FILE].map(
    (name) => prefix + name,
  );

export const isSparse = (git: Git): boolean => git.ask(["config", "--type=bool", "core.sparseCheckout"]) === "true";

/** The tracked paths that a sparse checkout leaves out. */
export const absentPaths = (git: Git): string[] =>
  (isSparse(git) ? git.fields(["ls-files", "-z", "-t"]) : []).flatMap((line) =>
    line.startsWith("S ") && !existsSync(join(git.cwd, line.slice(2))) ? line.slice(2) : [],
  );

/** The ignored files and whole folders, those inside submodules included. `flags` come from `ignoreFlags`. */
export function ignoredIn(git: Git, flags: string[]): string[] {
  const listed = git.fields(["ls-files", "-z", "-o", "-i", "--directory", ...flags]);
  // git also lists a folder that no rule names, ahead of its content, if all of that is ignored.
  const own = listed.filter((path, index) => !(path.endsWith("/") && listed[index + 1]?.startsWith(path)));
  const nested = submodulesIn(git.cwd).flatMap((folder) =>
    ignoredIn(new Git(join(git.cwd, folder)), flags).map((path) => `${folder}/${path}`),
  );
  return [...own, ...nested].map((path) => path.replace(/\/$/, ""));
}

export interface Uncommitted {
  /** The files that differ from the commit, or may: git has not read those that were only touched. */
  paths: string[];
  /** Repositories that lie in the checkout without being submodules. */
  repositories: string[];
}

export function uncommittedIn(git: Git, head: string, flags: string[]): Uncommitted {
  const changed = git.fields([
    "diff-index",
    "-z",
    "--name-only",
    "--no-renames",
    "--ignore-submodules=dirty",
    head,
    "--",
  ]);
  const { files = [], repositories = [] } = Object.groupBy(git.fields(["ls-files", "-z", "-o", ...flags]), (path) =>
    path.endsWith("/") ? "repositories" : "files",
  );
  return { paths: [...new Set([...changed, ...files])], repositories: repositories.map((path) => path.slice(0, -1)) };
}

const TEXT_LIMIT = 1_000_000;

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY-----/;

/** Those of `files` in `git`'s folder that no commit may hold, by their name or by a secret that the tree `base` lacks. */
export function secretFilesAmong(git: Git, paths: Paths, base: string, files: string[]): string[] {
  const guarded = files.length > 0 ? new Secrets(paths).guarded() : [];
  const isNew = new Map(guarded.map(({ texts }) => [texts, once(() => filesHolding(git, base, texts).length === 0)]));
  return files.filter((path) => {
    const stats = lstatSync(join(git.cwd, path), { throwIfNoEntry: false });
    if (!stats?.isFile()) return false;
    if (isSecretFile(basename(path))) return true;
    const content = `${path}\n${stats.size <= TEXT_LIMIT ? readText(join(git.cwd, path)) : ""}`;
    const holds = (texts: string[]): boolean => texts.some((text) => content.includes(text));
    return PRIVATE_KEY.test(content) || guarded.some(({ texts }) => holds(texts) && isNew.get(texts)?.());
  });
}

/** The checkout as a campaign starts from it. */
export interface CheckoutView {
  head: string;
  /** The commit with the uncommitted work. */
  tree: string;
  /** The files in which that differs from the commit. */
  files: string[];
  /** Uncommitted files with secrets, which `tree` lacks. */
  withheld: string[];
  /** Submodules with uncommitted edits, which no tree can hold. */
  editedSubmodules: string[];
  /** What a copy needs beside the tree and the ignored files: env files and whole repositories that no rule ignores. */
  extras: string[];
}

/** `git` is the user's own, and `branch` writes the tree. Contracts and the paths `unseen` stay as the commit has them. */
export function viewCheckout(git: Git, branch: LoopBranch, paths: Paths, unseen: string[]): CheckoutView {
  const head = headOf(git);
  const uncommitted = uncommittedIn(git, head, ignoreFlags(paths.vault));
  const candidates = uncommitted.paths.filter((path) => !unseen.includes(path) && !isContractName(basename(path)));
  const secret = new Set(secretFilesAmong(git, paths, head, candidates));
  const committed = branch.treeOf(head);
  const tree = branch.trees.including(
    committed,
    candidates.filter((path) => !secret.has(path)),
  );
  const tracked = blobsIn(git, committed, secret);
  const isEdited = (path: string): boolean => tracked.get(path)?.object !== git.run(["hash-object", "--", path]);
  const needed = [...secret].filter(
    (path) => !tracked.has(path) && (isSecretFile(basename(path)) || mayHoldSecrets(path)),
  );
  return {
    head,
    tree,
    files: branch.trees.changedPaths(committed, tree),
    withheld: [...secret].filter(isEdited),
    editedSubmodules: submodulesIn(git.cwd).filter((path) =>
      new Git(join(git.cwd, path)).ask(["--no-optional-locks", "status", "--porcelain"]),
    ),
    extras: [...needed, ...uncommitted.repositories],
  };
}
