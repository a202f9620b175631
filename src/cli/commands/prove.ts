import { dirname, join } from "node:path";
import { findContract } from "../../contract/find.ts";
import type { Proof } from "../../ledger/events.ts";
import { PROVE_EXIT, prove } from "../../prove/prove.ts";
import { Refusal } from "../../system/errors.ts";
import { findUp } from "../../system/files.ts";
import { BoundedLog } from "../../system/log.ts";
import { type Paths, prepare, STATE_FOLDER } from "../../system/loop-paths.ts";
import { exitOfSignal, onTermination } from "../../system/processes/termination.ts";
import { which } from "../../system/processes/which.ts";
import type { Redact } from "../../system/secrets.ts";
import { maskLines } from "../../views/masks.ts";
import { proofWords } from "../../views/words.ts";
import { hasStopFile, STOP_FILE, stopRequest } from "../../workspace/stop-request.ts";
import { CONTRACT_FLAG, type Command, defineCommand } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { printJson, warn } from "../output.ts";
import { countFlag, durationFlag } from "../values.ts";

/** Why the loop here is stopped. It starts git only where there is a loop to ask about. */
async function stopHere(cwd: string, contract: string | undefined): Promise<string | undefined> {
  const file = findContract(cwd, contract);
  const folders = [cwd, file ? dirname(file) : findUp(".git", cwd)];
  if (folders.some((folder) => folder && hasStopFile(folder))) return `There is a ${STOP_FILE} file in the project.`;
  return contract || findUp(STATE_FOLDER, cwd) ? stopRequest(await locateLoop(contract)) : undefined;
}

/** Loaded only when there is something to hide, since the patterns take time to load. */
const redactorFor = async (folder: string): Promise<Redact> =>
  (await import("../../system/secrets.ts")).redactorFor(folder);

async function logIn(paths: Paths, path: string): Promise<BoundedLog> {
  prepare(paths);
  return new BoundedLog(join(paths.home, path), await redactorFor(paths.project));
}

export const command: Command = defineCommand({
  parameters: ["<command...>"],
  flags: {
    times: { type: String, placeholder: "<n>", description: "Run it this often; exit 251 if the runs disagree" },
    timeout: { type: String, placeholder: "<duration>", description: "End a run after this long, and exit 124" },
    record: { type: Boolean, description: "Add the proof to the ledger" },
    note: { type: String, placeholder: "<text>", description: "Record the proof with this note" },
    allowMasked: { type: Boolean, description: "Run it even if it can hide a failure, which is otherwise exit 252" },
    contract: CONTRACT_FLAG,
    json: { type: Boolean, description: "Print the proof as JSON, and the check's output on standard error" },
  },
  examples: [
    "proofloop prove -- npm test",
    'proofloop prove --times 5 --timeout 2m --record --note "after the upgrade" -- pytest -q',
  ],
  async run({ flags, args }) {
    const cwd = process.cwd();
    const [times = 1, timeoutMs] = [countFlag("--times", flags.times), durationFlag("--timeout", flags.timeout)];
    const stopped = await stopHere(cwd, flags.contract);
    if (stopped && flags.json) printJson({ green: false, exit: PROVE_EXIT.stopped, runs: [], stopped });
    if (stopped)
      throw new Refusal(
        `The check was not run. ${stopped}`,
        "Lift the stop with `proofloop resume`.",
        PROVE_EXIT.stopped,
      );

    const paths = flags.record || flags.note ? await locateLoop(flags.contract) : undefined;
    const logPath = paths && `logs/prove-${Date.now()}-${process.pid}.log`;
    const log = paths && logPath ? await logIn(paths, logPath) : undefined;
    const controller = new AbortController();
    onTermination((signal) => controller.abort(exitOfSignal(signal)));

    // One argument that names no program is a command line in quotes.
    const [first = ""] = args;
    const check = args.length === 1 && /\s/.test(first) && !which(first, cwd) ? first : args;
    const echo = { stdout: flags.json ? process.stderr : process.stdout, stderr: process.stderr };
    const { report: _, ...result } = await prove(check, {
      cwd,
      times,
      timeoutMs,
      log,
      echo,
      onMask: flags.allowMasked ? "allow" : "refuse",
      inheritStdin: times === 1,
      signal: controller.signal,
    });
    log?.close();
    if (controller.signal.aborted) return Number(controller.signal.reason);

    const proof: Proof = { ...result, note: flags.note, log: logPath };
    const recorded = paths && (await import("../../loop/by-hand.ts")).recordByHand(paths, { type: "proof", ...proof });
    const masks = flags.json ? [] : maskLines(result);
    if (masks.length > 0) for (const line of masks.map(await redactorFor(cwd))) warn(line);
    if (flags.json)
      printJson(recorded ?? { ...proof, excerpt: proof.excerpt && (await redactorFor(cwd))(proof.excerpt) });
    else warn(`proofloop: ${result.command}: ${proofWords(result)}${paths ? "; recorded" : ""}`);
    return result.exit;
  },
});
