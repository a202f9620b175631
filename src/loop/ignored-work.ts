// No commit holds a file that git ignores, so a proof may not rest on what a maker wrote there.
import { join } from "node:path";
import { listOf } from "../guard/compare.ts";
import { isCode } from "../guard/judge-files.ts";
import { matcher } from "../guard/scope.ts";
import { proofOf } from "../ledger/standing.ts";
import { type CommandSpec, formatCommand } from "../system/command.ts";
import { IgnoredFiles } from "../workspace/ignored-files.ts";
import { Lifted } from "../workspace/lifted.ts";
import { campaignOf, type Run } from "./context.ts";
import { checksOf, proveAll } from "./proving.ts";
import { runOnce } from "./run-once.ts";
import { sweepAfterChecks } from "./tidy.ts";
import { tryOut } from "./trial.ts";

const BUILT =
  /(?:^|\/)(?:[._]?(?:dist|build|out|output|target|gen|generated|compiled)s?(?:[-_][^/]*)?|lib|bin|obj|esm?|cjs|public|_?site|artifacts|reports|results|\.(?:next|nuxt|svelte-kit))\/|[._](?:gen|generated|min|pb|pb2)\.\w+$/;

export interface Reliance {
  /** The files were taken away, and the tree has been proven again. */
  refusal?: string;
  remark?: string;
}

export const ignoredFiles = (run: Run): IgnoredFiles =>
  new IgnoredFiles(run.workspace.git.cwd, run.places.vault, campaignOf(run).startedAt);

/** Without version control the folder itself is the result, ignored files and all. */
export function noteIgnoredFiles(run: Run): void {
  if (run.places.repository) ignoredFiles(run).note(run.workspace.trees.ignored(), campaignOf(run).madeAt);
}

async function redAmong(run: Run, commands: CommandSpec[]): Promise<CommandSpec[]> {
  const red: CommandSpec[] = [];
  for (const command of commands) if (!(await tryOut(run, command, "without-ignored")).green) red.push(command);
  return red;
}

async function tryWithout(run: Run, lifted: Lifted, commands: CommandSpec[]): Promise<Reliance> {
  let red = await redAmong(run, commands);
  // The set-up makes the ignored files that follow from the tree, as it would in a fresh clone.
  const { setup } = run.contract.workspace;
  if (setup && red.length > 0) {
    await runOnce(run, setup, "rebuild");
    run.signal.throwIfAborted();
    red = await redAmong(run, red);
  }
  if (!red[0]) return {};
  const greenOnlyWith = (paths: string[]): string =>
    `\`${formatCommand(red[0] ?? "")}\` is green only with what was written to files that git ignores: ${listOf(paths)}.`;

  // A build that the contract does not name may have made these from the work, if there is any.
  const { tree, baseline } = campaignOf(run);
  const built = lifted.paths.filter((path) => tree !== baseline.tree && BUILT.test(path) && !lifted.isRemade(path));
  const remark = `${greenOnlyWith(built)} They look like a build's output. See that the change itself holds the fix.`;
  lifted.putDown(built);
  if (built.length > 0) red = await redAmong(run, red);
  if (red.length === 0) return { remark };

  const { paths, folder } = lifted;
  lifted.keep();
  if (paths.length === 0)
    return { refusal: "The check is red once the files that git ignores have been made anew from the tree." };
  run.ledger.record({
    type: "kept",
    ref: folder,
    summary: "Ignored files that the check was green with, and no commit would hold",
  });
  const next =
    "No commit would hold that, so it was undone. Make the fix in files that git tracks. If it belongs in an ignored file, ask the operator to name that in `workspace.outputs`, or the command that makes it in `workspace.setup`.";
  return { refusal: `${greenOnlyWith(paths)} ${next}` };
}

/** Runs the green checks with the makers' ignored files as they were before, if makers have written any. */
export async function relianceOnIgnored(run: Run): Promise<Reliance> {
  const { workspace, contract, places, ledger } = run;
  const campaign = campaignOf(run);
  const { madeAt } = campaign;
  const green = checksOf(run).filter(({ definition }) => proofOf(campaign, definition)?.green);
  if (!places.repository || !madeAt || green.length === 0) return {};
  const [originals, isOutput] = [ignoredFiles(run), matcher(contract.workspace.outputs ?? [], places.prefix)];
  const written = originals.written(workspace.trees.ignored()).filter(({ path }) => !isOutput(path));
  const makers = written.filter(({ at }) => at <= madeAt);
  // A later check, such as a build, may have written over what an earlier one was green with.
  const overwritten = checksOf(run).length > 1 && written.some(({ path }) => isCode(path));
  if (makers.length === 0 && !overwritten) return {};

  let reliance: Reliance;
  try {
    using lifted = new Lifted(workspace.git.cwd, join(places.vault, "ignored-work", String(ledger.state.events)));
    lifted.lift(makers, originals);
    reliance = await tryWithout(
      run,
      lifted,
      green.map(({ command }) => command),
    );
  } finally {
    sweepAfterChecks(run);
  }
  if (reliance.refusal) await proveAll(run);
  return reliance;
}
