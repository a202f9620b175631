// No commit holds a file that git ignores, so a proof may not rest on what a maker wrote there.
import { listOf } from "../../guard/compare.ts";
import { followsFrom } from "../../guard/derived.ts";
import { isCode } from "../../guard/judge-files.ts";
import { matcher } from "../../guard/scope.ts";
import { proofOf } from "../../ledger/criterion-state.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { IgnoredFiles, type Written } from "../../workspace/ignored/files.ts";
import { Lifted } from "../../workspace/ignored/lifted.ts";
import { campaignOf, type Run } from "../context.ts";
import { checksOf, proveAll } from "../proving/checks.ts";
import { tryOut } from "../proving/experiment.ts";
import { runOnce } from "../proving/run-once.ts";
import { sweepAfterChecks } from "../proving/tidy.ts";

/** Each halving of the suspects costs a run of the check. */
const HALVINGS = 8;
/** A file's time may lag behind the clock by a tick of the kernel's. */
const TICK_MS = 20;
const NEXT_STEP =
  "No commit would hold that, so it was undone. Make the fix in files that git tracks. If it belongs in an ignored file, ask the operator to name that in `workspace.outputs`, or the command that makes it in `workspace.setup`.";

export interface Reliance {
  /** The files were taken away, and the tree has been proven again. */
  refusal?: string;
  remark?: string;
}

export const ignoredFiles = (run: Run): IgnoredFiles =>
  new IgnoredFiles(run.workspace.git.cwd, run.paths, campaignOf(run).startedAt);

const liftedFiles = (run: Run): Lifted => new Lifted(run.workspace.git.cwd, run.paths.vault, ignoredFiles(run));

function keep({ ledger }: Run, lifted: Lifted, summary: string): void {
  ledger.record({ type: "kept", ref: lifted.keep(String(ledger.state.events)), summary });
}

/** Without version control the folder itself is the result, ignored files and all. */
export function noteIgnoredFiles(run: Run): void {
  if (run.paths.repository) ignoredFiles(run).note(run.workspace.disk.ignored(), campaignOf(run).madeAt);
}

/** Ends an experiment that a crash cut short. */
export function recoverIgnoredFiles(run: Run): void {
  const lifted = liftedFiles(run);
  if (lifted.recover()) keep(run, lifted, "Ignored files that were written anew while a crashed experiment had them");
}

async function redAmong(run: Run, commands: CommandSpec[]): Promise<CommandSpec[]> {
  const red: CommandSpec[] = [];
  for (const command of commands) if (!(await tryOut(run, command, "without-ignored")).green) red.push(command);
  return red;
}

/** Those of `files` that a command which the contract does not name may have made from the work. */
function derivedAmong(run: Run, files: Written[]): Written[] {
  const [{ trees }, { tree, baseline }, originals] = [run.workspace, campaignOf(run), ignoredFiles(run)];
  const filePaths = trees.changedPaths(baseline.tree, tree);
  const [old, now] = [trees.texts(baseline.tree, filePaths), trees.texts(tree, filePaths)];
  // The name of the project's own folder says nothing about a file.
  const { prefix } = run.paths;
  const own = (path: string): string => (path.startsWith(prefix) ? path.slice(prefix.length) : path);
  const follows = followsFrom(
    filePaths.map((path) => ({ path: own(path), before: old.get(path), after: now.get(path) ?? "" })),
  );
  return files.filter(({ path, original, text }) =>
    follows({ path: own(path), before: originals.textOf(original), after: text }),
  );
}

/** Brings back the lifted files that `command` is red with too, such as a person's notes. Returns the others. */
async function narrow(run: Run, lifted: Lifted, command: CommandSpec, files: Written[]): Promise<Written[]> {
  let suspects = files;
  let rest: Written[] = [];
  for (let halving = 0; halving < HALVINGS && suspects.length > 1; halving++) {
    const half = suspects.slice(0, suspects.length >> 1);
    const others = suspects.slice(half.length);
    lifted.putDown(half);
    if ((await redAmong(run, [command])).length > 0) suspects = others;
    else {
      lifted.lift(half);
      [suspects, rest] = [half, [...rest, ...others]];
    }
  }
  if (rest.length === 0) return suspects;
  lifted.putDown(rest);
  if ((await redAmong(run, [command])).length > 0) return suspects;
  lifted.lift(rest);
  return [...suspects, ...rest];
}

async function tryWithout(run: Run, files: Written[], commands: CommandSpec[]): Promise<Reliance> {
  using lifted = liftedFiles(run);
  lifted.lift(files);
  let red = await redAmong(run, commands);
  // The set-up makes the ignored files that follow from the tree, as it would in a fresh clone.
  const { setup } = run.contract.workspace;
  if (setup && red.length > 0) {
    await runOnce(run, setup, "rebuild");
    run.signal.throwIfAborted();
    red = await redAmong(run, red);
  }
  if (!red[0]) return {};
  const greenOnlyWith = (command: CommandSpec, needed: Written[]): string =>
    `\`${formatCommand(command)}\` is green only with what was written to files that git ignores: ${listOf(needed.map(({ path }) => path))}.`;

  const derived = new Set(derivedAmong(run, files).filter(({ path }) => !lifted.isRemade(path)));
  const remark = `${greenOnlyWith(red[0], [...derived])} They may follow from the change. See that the change itself holds the fix.`;
  lifted.putDown([...derived]);
  // With nothing put down, this second run tells a check that wavers.
  const [command] = await redAmong(run, red);
  if (!command) return derived.size > 0 ? { remark } : {};

  const suspects = files.filter((file) => !derived.has(file));
  const needed = await narrow(run, lifted, command, suspects);
  if (!lifted.holdsAny())
    return { refusal: "The check is red once the files that git ignores have been made anew from the tree." };
  keep(run, lifted, "Ignored files that the check was green with, and no commit would hold");
  return { refusal: `${greenOnlyWith(command, needed)} ${NEXT_STEP}` };
}

/** Whether the contract asks for the file: in `workspace.outputs`, or as a document that a criterion's check names. */
function outputsOf({ contract, paths }: Run): (path: string) => boolean {
  const isListed = matcher(contract.workspace.outputs ?? [], paths.prefix);
  const words = contract.criteria.flatMap(({ check }) => (check ? formatCommand(check).split(/[\s"'<;]+/) : []));
  const named = new Set(words.map((word) => paths.prefix + word.replace(/^\.\//, "")));
  return (path) => isListed(path) || (named.has(path) && /\.(?:md|txt|html|csv|tsv|svg|rst|tex)$/i.test(path));
}

/** Runs the green checks with the makers' ignored files as they were before, if makers have written any. */
export async function relianceOnIgnored(run: Run): Promise<Reliance> {
  const campaign = campaignOf(run);
  const { madeAt } = campaign;
  const green = checksOf(run).flatMap(({ command, definition }) =>
    proofOf(campaign, definition)?.green ? { command, at: Date.parse(campaign.proofs.get(definition)?.at ?? "") } : [],
  );
  if (!run.paths.repository || !madeAt || green.length === 0) return {};
  const isOutput = outputsOf(run);
  const written = ignoredFiles(run)
    .written(run.workspace.disk.ignored())
    .filter(({ path }) => !isOutput(path));
  const makers = written.filter(({ at }) => at <= madeAt);
  // A later check, such as a build, may have written over what an earlier one was green with.
  const lastWritten = written.reduce((last, { path, at }) => (isCode(path) ? Math.max(last, at) : last), 0);
  const lastCheck = checksOf(run).at(-1)?.command;
  const doubtful = green.filter(
    ({ command, at }) => makers.length > 0 || (command !== lastCheck && lastWritten > at - TICK_MS),
  );
  if (doubtful.length === 0) return {};

  const commands = doubtful.map(({ command }) => command);
  const reliance = await tryWithout(run, makers, commands).finally(() => sweepAfterChecks(run));
  if (reliance.refusal) await proveAll(run);
  return reliance;
}
