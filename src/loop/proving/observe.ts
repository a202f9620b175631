import { createHash } from "node:crypto";
import { join, posix } from "node:path";
import { fromProject } from "../../agents/launch.ts";
import { historyOf, type Observed } from "../../ledger/state.ts";
import { argvOf, type CommandSpec, formatCommand } from "../../system/command.ts";
import { Refusal } from "../../system/errors.ts";
import { digest } from "../../system/hash.ts";
import { BoundedLog, Tail } from "../../system/log.ts";
import { supervise } from "../../system/processes/supervise.ts";
import { plain } from "../../system/text.ts";
import { campaignOf, logName, type Run } from "../context.ts";
import { sweepAfterChecks } from "./tidy.ts";

/** How much of each end of the output the ledger and the checker get. */
const END = 4000;

async function observe(run: Run, criterion: string, spec: CommandSpec): Promise<void> {
  const { contract, ledger, paths, signal, workspace } = run;
  const [command, logPath] = [formatCommand(spec), logName(run, `observe-${criterion}`)];
  const log = new BoundedLog(join(paths.home, logPath), ledger.redact);
  // The two streams arrive in no fixed order, so each has its own hash.
  const hashes = { stdout: createHash("sha256"), stderr: createHash("sha256") };
  const tail = new Tail(END);
  let [head, rest] = ["", 0];
  const argv = fromProject(await argvOf(spec), contract);
  const { code, ended } = await workspace.exposed(() =>
    supervise({
      command: argv,
      cwd: workspace.directory,
      timeoutMs: contract.budget.checkTime,
      signal,
      lineLimit: 4_000_000,
      onLine(raw, stream) {
        log.line(raw);
        hashes[stream].update(`${raw}\n`);
        const line = `${plain(ledger.redact(raw))}\n`;
        const room = Math.max(0, END - head.length);
        head += line.slice(0, room);
        tail.add(line.slice(room));
        rest += Math.max(0, line.length - room);
      },
    }),
  );
  log.close();
  signal.throwIfAborted();

  const first = historyOf(campaignOf(run), criterion).observed?.before.command !== ledger.redact(command);
  if (first && ended === "missing") {
    throw new Refusal(
      `The \`observe\` command of "${criterion}" cannot be run: ${argv[0]} is missing or not executable.`,
      "Install it, or correct the command in the contract.",
    );
  }
  ledger.record({
    type: "observation",
    criterion,
    when: first ? "before" : "after",
    command,
    exit: code,
    output: `${head}${rest > END ? `\n[${rest - END} characters left out]\n` : ""}${tail.text()}`.trimEnd(),
    digest: digest([code, hashes.stdout.digest("hex"), hashes.stderr.digest("hex")]),
    log: logPath,
  });
}

/** Records what each `observe` command shows now. All run, since work on one criterion may move what another watches. */
export async function observeAll(run: Run): Promise<void> {
  if (!run.contract.criteria.some((criterion) => criterion.observe)) return;
  try {
    for (const criterion of run.contract.criteria) {
      if (criterion.observe) await observe(run, criterion.id, criterion.observe);
    }
  } finally {
    sweepAfterChecks(run);
  }
}

/** The files that an `observe` command names and that have changed in this campaign. */
export function observerEdits(run: Run, { before }: Observed): string[] {
  const { baseline, tree } = campaignOf(run);
  const named = new Set(before.command.split(/[\s'";|&<>()=]+/).map((word) => posix.join(run.paths.prefix, word)));
  return run.workspace.trees.changes(baseline.tree, tree).flatMap(({ path }) => (named.has(path) ? [path] : []));
}
