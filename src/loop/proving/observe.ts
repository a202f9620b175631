import { createHash } from "node:crypto";
import { join } from "node:path";
import { historyOf } from "../../ledger/state.ts";
import { type CommandSpec, formatCommand } from "../../system/command.ts";
import { Refusal } from "../../system/errors.ts";
import { digest } from "../../system/hash.ts";
import { BoundedLog, Tail } from "../../system/log.ts";
import { supervise } from "../../system/processes/supervise.ts";
import { plain } from "../../system/text.ts";
import { campaignOf, logName } from "../journal.ts";
import type { Candidate } from "./candidate.ts";
import { noteCheckOutput } from "./proofs.ts";

/** How much of each end of the output the ledger and the checker get. */
const END = 4000;

async function observe(candidate: Candidate, criterion: string, spec: CommandSpec): Promise<void> {
  const { contract, journal, folder } = candidate;
  const { ledger, paths, signal } = journal;
  const [command, logPath] = [formatCommand(spec), logName(journal, `observe-${criterion}`)];
  const log = new BoundedLog(join(paths.home, logPath), ledger.redact);
  // The two streams arrive in no fixed order, so each has its own hash.
  const hashes = { stdout: createHash("sha256"), stderr: createHash("sha256") };
  const tail = new Tail(END);
  let [head, rest] = ["", 0];
  const argv = await candidate.located(spec);
  const { code, ended } = await folder.exposed(() =>
    supervise({
      command: argv,
      cwd: folder.directory,
      env: folder.env,
      sandbox: folder.sandbox({ kind: "check" }),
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

  const first = historyOf(campaignOf(journal), criterion).observed?.before.command !== ledger.redact(command);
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
export async function observeAll(candidate: Candidate): Promise<void> {
  const observed = candidate.contract.criteria.flatMap(({ id, observe: command }) => (command ? { id, command } : []));
  if (observed.length === 0) return;
  await candidate.show();
  for (const { id, command } of observed) await observe(candidate, id, command);
  await noteCheckOutput(candidate);
}
