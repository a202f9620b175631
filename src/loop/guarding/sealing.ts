// The part of the judge that a comparison of trees cannot see: ignored files, installed programs and git's hooks.
import { existsSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { globSync } from "tinyglobby";
import { kindOf } from "../../guard/judge-files.ts";
import { matcher } from "../../guard/scope.ts";
import type { OpenIteration } from "../../ledger/state.ts";
import { entriesIn, isFile } from "../../system/files.ts";
import { nulSeparated } from "../../system/git.ts";
import { fileBehind } from "../../system/processes/shims.ts";
import { which } from "../../system/processes/which.ts";
import { FileBackup, type Watched } from "../../workspace/file-backup.ts";
import { campaignOf, type Run } from "../context.ts";
import { checksOf } from "../proving/checks.ts";
import { hookFiles, mendHooksSetting, sealHooksSetting } from "./hooks.ts";
import { inRepository, judgesOwnFiles, resolveCheck } from "./judge-layout.ts";

/** The most files that are copied for one package, or for `protect`. */
const FILES_WATCHED = 2000;
const CONFIG_NAMES = [".npmrc", "conftest.py", "pytest.ini", "sitecustomize.py", ".cargo/config.toml"];
const PROGRAM = "a program that a check runs";

type Start = Pick<OpenIteration, "iteration" | "tree">;

const occasionOf = (run: Run, { iteration }: Start): string => `${campaignOf(run).startedAt} ${iteration}`;

/** A program, and the npm package that it belongs to. One from outside the project can be shadowed from inside. */
function programFiles(named: string, { workspace }: Run): Watched[] {
  const program = which(named, workspace.directory) ?? named;
  if (inRepository(workspace, program) === undefined)
    return [
      {
        file: join(workspace.directory, "node_modules", ".bin", basename(program)),
        role: "a stand-in for a program that a check runs",
      },
    ];
  // What a build makes is the work itself.
  if (!/[\\/](?:node_modules|\.?venv|vendor)[\\/]/.test(program) || !isFile(program)) return [];
  const target = fileBehind(program);
  const home = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^.\\/][^\\/]*(?=[\\/])/.exec(target)?.[0];
  if (!home || inRepository(workspace, home) === undefined) return [{ file: program, role: PROGRAM }];
  const code = globSync("**/*.{js,cjs,mjs}", { cwd: home, absolute: true, ignore: ["**/node_modules/**"] });
  return [program, target, ...code.slice(0, FILES_WATCHED)].map((file) => ({
    file,
    role: PROGRAM,
    manifest: join(home, "package.json"),
  }));
}

function protectedFiles({ contract, workspace, paths }: Run): string[] {
  if (contract.workspace.protect.length === 0) return [];
  const isProtected = matcher(contract.workspace.protect, paths.prefix);
  const untracked = workspace.git.fields(["ls-files", "-z", "-o", "-x", ".proofloop/", "-x", "__pycache__/"]);
  // A file that is named outright is watched even while it does not exist.
  const named = contract.workspace.protect.filter((glob) => !/[*?[{!]/.test(glob)).map((name) => paths.prefix + name);
  return [...named, ...untracked]
    .filter(isProtected)
    .slice(0, FILES_WATCHED)
    .map((path) => join(workspace.git.cwd, path));
}

async function watchedFor(run: Run, hooks: string[]): Promise<Watched[]> {
  const { workspace } = run;
  const checks = await Promise.all(checksOf(run).map(({ command }) => resolveCheck(run, command)));
  const as = (role: string, files: string[]): Watched[] => files.map((file) => ({ file, role }));
  const settings = entriesIn(workspace.directory).filter((file) => kindOf(basename(file)) === "config");
  const own = (await judgesOwnFiles(run)).map((file) => ({
    file,
    role: "the script of a checker, a holdout check or land.confirm",
    foreign: inRepository(workspace, file) === undefined,
  }));
  return [
    ...checks.flatMap(({ programs }) => programs.flatMap((program) => programFiles(program, run))),
    ...as(
      PROGRAM,
      checks
        .flatMap(({ scripts }) => scripts)
        .filter((file) => inRepository(workspace, file) && !file.includes(`${sep}node_modules${sep}`)),
    ),
    ...as("a setting for the checks", [...settings, ...CONFIG_NAMES.map((name) => join(workspace.directory, name))]),
    ...as("protected by the contract", protectedFiles(run)),
    ...as("a git hook", hooks),
    ...own,
  ];
}

/** Those of `watched` whose change no tree would show, each once. */
function beyondTrees(run: Run, tree: string, watched: Watched[]): Watched[] {
  const { workspace, paths } = run;
  const pathOf = ({ file }: Watched): string => inRepository(workspace, file) ?? "";
  const unseen = workspace.disk.unseenAmong(
    tree,
    watched.map(pathOf).filter((path) => path && !path.startsWith(".git/")),
  );
  const absent = [...unseen].filter((path) => !existsSync(join(workspace.git.cwd, path)));
  const ignored = new Set(
    workspace.git.ask(["check-ignore", "-z", "--no-index", "--stdin"], { input: nulSeparated(absent) })?.split("\0"),
  );
  // A new file that no rule ignores shows in the tree, and is judged there.
  for (const path of absent) if (!ignored.has(path) && !path.includes("node_modules/")) unseen.delete(path);
  const isUnpinned = matcher(run.contract.workspace.unpin, paths.prefix);
  const beyond = watched.filter(
    (entry) =>
      !pathOf(entry) || pathOf(entry).startsWith(".git/") || (unseen.has(pathOf(entry)) && !isUnpinned(pathOf(entry))),
  );
  return [...new Map(beyond.map((entry) => [entry.file, entry])).values()];
}

/** Notes the state of all this before the maker starts. */
export async function sealJudge(run: Run, open: Start): Promise<void> {
  const hooks = hookFiles(run);
  new FileBackup(run.paths.vault).take(
    occasionOf(run, open),
    beyondTrees(run, open.tree, await watchedFor(run, hooks)),
  );
  sealHooksSetting(run, occasionOf(run, open), hooks);
}

/** Ends a violation after which no attempt can be judged until a person has looked. */
export const NOT_PUT_BACK = "Proofloop cannot put it back.";

/** Undoes what the maker did to the sealed files, and says what that was. */
export function mendSeal(run: Run, open: OpenIteration): string[] {
  const changes = new FileBackup(run.paths.vault)
    .mend(occasionOf(run, open))
    .sort((a, b) => Number(a.restored) - Number(b.restored));
  for (const { file, kept } of changes.slice(0, 10))
    if (kept) run.ledger.record({ type: "kept", ref: kept, summary: `What the maker left as ${basename(file)}` });
  const told = changes.slice(0, 10).map(({ file, role, foreign, restored }) => {
    const name = foreign ? file : relative(run.workspace.directory, file);
    return `${name} was changed, and it is ${role}. ${restored ? "It has been put back." : NOT_PUT_BACK}`;
  });
  return [...told, ...mendHooksSetting(run, occasionOf(run, open))];
}
