import { readState } from "../../ledger/read.ts";
import { type Paths, prepare } from "../../system/loop-paths.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { requestStop } from "../../workspace/stop-request.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";

function isSuspended(paths: Paths): boolean {
  try {
    return readState(paths).run?.suspended === true;
  } catch {
    // A stop must work whatever has become of the ledger.
    return false;
  }
}

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop stop"],
  async run({ flags }) {
    const paths = await locateLoop(flags.contract);
    prepare(paths);
    const running = isRunning(paths);
    requestStop(paths);
    const outcome = running && isSuspended(paths) ? "is suspended. It stops at `fg` in its terminal" : "is stopping";
    const now = running ? `The run ${outcome}, and its work is kept.` : "No run is under way.";
    return advise(flags, { stopped: true, running }, `${now} None starts until \`proofloop resume\`.`);
  },
});
