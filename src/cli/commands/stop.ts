import { readState } from "../../ledger/read.ts";
import { type Places, prepare } from "../../system/places.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { requestStop } from "../../workspace/stop-request.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { advise } from "../output.ts";

function isSuspended(places: Places): boolean {
  try {
    return readState(places).run?.suspended === true;
  } catch {
    // A stop must work whatever has become of the ledger.
    return false;
  }
}

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop stop"],
  async run({ flags }) {
    const places = await locateLoop(flags.contract);
    prepare(places);
    const running = isRunning(places);
    requestStop(places);
    const fate = running && isSuspended(places) ? "is suspended. It stops at `fg` in its terminal" : "is stopping";
    const now = running ? `The run ${fate}, and its work stays in place.` : "No run is under way.";
    return advise(flags, { stopped: true, running }, `${now} None starts until \`proofloop resume\`.`);
  },
});
