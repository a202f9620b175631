// Files that a maker must leave alone and that no tree holds. They are backed up before its turn, and restored after it.

import { existsSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { globSync } from "tinyglobby";
import { measuresOf } from "../../contract/checks.ts";
import type { Contract } from "../../contract/schema.ts";
import { kindOf } from "../../guard/judge-files.ts";
import { judgesOwnFiles, resolveCheck } from "../../guard/resolve-check.ts";
import { builtInRunners } from "../../host/runners.ts";
import type { Violation } from "../../ledger/events.ts";
import { checksOf } from "../../prove/checks.ts";
import { pathIn } from "../../prove/in-folder.ts";
import { entriesIn, isFile, lstatOf } from "../../system/files.ts";
import { nulSeparated } from "../../system/git.ts";
import { matcher } from "../../system/globs.ts";
import type { Paths } from "../../system/loop-paths.ts";
import { isBelow } from "../../system/paths.ts";
import { fileBehind } from "../../system/processes/shims.ts";
import { which } from "../../system/processes/which.ts";
import type { Watched } from "../../workspace/file-backup.ts";
import { FileBackup } from "../../workspace/file-backup.ts";
import type { Workspace } from "../../workspace/folder.ts";
import type { Journal } from "../journal.ts";
import { backUpHooksSetting, hookFiles, restoreHooksSetting } from "./hooks.ts";

/** The most files that are copied for one package, or for `protect`. */
const FILES_WATCHED = 2000;
/** The settings that are named outright are watched even while they do not exist. */
const CONFIG_NAMES = builtInRunners()
  .flatMap(({ settings = [] }) => settings)
  .filter((glob) => !/[*{]/.test(glob));
const UNTRACKED = ["ls-files", "-z", "-o", "-x", ".proofloop/", "-x", "__pycache__/"];
const PROGRAM = "a program that a check runs";

export interface WatchedFolder {
  contract: Contract;
  paths: Paths;
  workspace: Workspace;
  /** Checks run in this folder, now or when the user runs them, so its programs and settings are watched too. */
  holdsJudge: boolean;
}

const as = (role: string, files: string[]): Watched[] => files.map((file) => ({ file, role }));

/** A program, and the npm package that it belongs to. One from outside the project can be shadowed from inside. */
function programFiles(named: string, { root, directory }: Workspace): Watched[] {
  const program = which(named, directory) ?? named;
  if (!isBelow(root, program))
    return as("a stand-in for a program that a check runs", [
      join(directory, "node_modules", ".bin", basename(program)),
    ]);
  // What a build makes is the work itself.
  if (!/[\\/](?:node_modules|\.?venv|vendor)[\\/]/.test(program) || !isFile(program)) return [];
  const target = fileBehind(program);
  const home = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^.\\/][^\\/]*(?=[\\/])/.exec(target)?.[0];
  if (!home || !isBelow(root, home)) return as(PROGRAM, [program]);
  const code = globSync("**/*.{js,cjs,mjs}", { cwd: home, absolute: true, ignore: ["**/node_modules/**"] });
  return [program, target, ...code.slice(0, FILES_WATCHED)].map((file) => ({
    file,
    role: PROGRAM,
    manifest: join(home, "package.json"),
  }));
}

async function judgeFiles({ contract, workspace }: WatchedFolder): Promise<Watched[]> {
  const { root, directory } = workspace;
  const commands = [...checksOf(contract).map(({ command }) => command), ...measuresOf(contract)];
  const checks = await Promise.all(commands.map((command) => resolveCheck(workspace, command)));
  const scripts = checks
    .flatMap((check) => check.scripts)
    .filter((file) => isBelow(root, file) && !file.includes(`${sep}node_modules${sep}`));
  const settings = entriesIn(directory).filter((file) => kindOf(basename(file)) === "config");
  return [
    ...checks.flatMap(({ programs }) => programs.flatMap((program) => programFiles(program, workspace))),
    ...as(PROGRAM, scripts),
    ...as("a setting for the checks", [...settings, ...CONFIG_NAMES.map((name) => join(directory, name))]),
  ];
}

async function protectedFiles({ contract, workspace: { root, disk }, paths }: WatchedFolder): Promise<Watched[]> {
  const { protect } = contract.workspace;
  if (protect.length === 0) return [];
  const folders = (await disk.untracked()).some((path) => path.endsWith("/"));
  const untracked = folders ? disk.git.fields(UNTRACKED) : await disk.untracked();
  // A file that is named outright is watched even while it does not exist.
  const named = protect.filter((glob) => !/[*?[{!]/.test(glob)).map((name) => paths.prefix + name);
  const files = [...named, ...untracked].filter(matcher(protect, paths.prefix)).slice(0, FILES_WATCHED);
  return as(
    "protected by the contract",
    files.map((path) => join(root, path)),
  );
}

/** The protected files that a maker has created since `startedAt`, behind ignore rules that it has edited too. */
export function hiddenProtectedFiles(
  { contract, paths, workspace: { root, disk } }: WatchedFolder,
  startedAt: number,
): string[] {
  const { protect } = contract.workspace;
  if (protect.length === 0) return [];
  const isRecent = (path: string, time: "birthtimeMs" | "ctimeMs"): boolean =>
    (lstatOf(resolve(root, path))?.[time] ?? 0) >= startedAt;
  const created = disk.git
    .fields(UNTRACKED)
    .filter(matcher(protect, paths.prefix))
    .filter((path) => isRecent(path, "birthtimeMs"));
  if (created.length === 0) return [];
  const listed =
    disk.git.ask(["check-ignore", "-z", "--verbose", "--no-index", "--stdin"], { input: nulSeparated(created) }) ?? "";
  // Each entry has the rule's file, line and pattern, and then the path.
  return listed
    .split("\0")
    .flatMap((path, at, fields) => (at % 4 === 3 && isRecent(fields[at - 3] ?? "", "ctimeMs") ? path : []));
}

/** Those of `watched` whose change no tree would show, each once. */
function beyondTrees(
  { contract, paths, workspace: { root, disk } }: WatchedFolder,
  tree: string,
  watched: Watched[],
): Watched[] {
  const pathOf = ({ file }: Watched): string => pathIn(root, file) ?? "";
  const unseen = disk.unseenAmong(
    tree,
    watched.map(pathOf).filter((path) => path && !path.startsWith(".git/")),
  );
  const absent = [...unseen].filter((path) => !existsSync(join(root, path)));
  const listed =
    absent.length > 0
      ? disk.git.ask(["check-ignore", "-z", "--no-index", "--stdin"], { input: nulSeparated(absent) })
      : "";
  const ignored = new Set(listed?.split("\0"));
  // A new file that no rule ignores shows in the tree, and is judged there.
  for (const path of absent) if (!ignored.has(path) && !path.includes("node_modules/")) unseen.delete(path);
  const isUnpinned = matcher(contract.workspace.unpin, paths.prefix);
  const isBeyond = (path: string): boolean =>
    !path || path.startsWith(".git/") || (unseen.has(path) && !isUnpinned(path));
  return [...new Map(watched.filter((entry) => isBeyond(pathOf(entry))).map((entry) => [entry.file, entry])).values()];
}

/** `turn` names the maker's turn, and `tree` is what it is given. */
export async function backUpWatched(folder: WatchedFolder, turn: string, tree: string): Promise<void> {
  const { contract, paths, workspace } = folder;
  const git = workspace.record.isolation === "branch" ? workspace.disk.git : undefined;
  const hooks = git ? hookFiles(git) : [];
  const own = (await judgesOwnFiles(contract, workspace)).map((file) => ({
    file,
    role: "the script of a checker, a holdout check or land.confirm",
    foreign: !isBelow(workspace.root, file),
  }));
  const watched = [
    ...(folder.holdsJudge ? await judgeFiles(folder) : []),
    ...(await protectedFiles(folder)),
    ...as("a git hook", hooks),
    ...own,
  ];
  new FileBackup(paths.vault).take(turn, beyondTrees(folder, tree, watched));
  if (git) backUpHooksSetting(git, paths.vault, turn, hooks);
}

/** Undoes what the maker did to them. */
export function restoreWatched({ ledger, paths }: Journal, workspace: Workspace, turn: string): Violation[] {
  const changes = new FileBackup(paths.vault)
    .restore(turn)
    .sort((a, b) => Number(a.restored) - Number(b.restored))
    .slice(0, 10);
  for (const { file, kept } of changes)
    if (kept) ledger.record({ type: "kept", ref: kept, summary: `What the maker left as ${basename(file)}` });
  const violations = changes.map(({ file, role, foreign, restored }): Violation => {
    return { rule: "watched-file", paths: [foreign ? file : relative(workspace.directory, file)], role, restored };
  });
  return [
    ...violations,
    ...(workspace.record.isolation === "branch" ? restoreHooksSetting(workspace.disk.git, paths.vault, turn) : []),
  ];
}
