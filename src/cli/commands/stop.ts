import { prepare } from "../../system/places.ts";
import { isRunning } from "../../workspace/run-lock.ts";
import { requestStop } from "../../workspace/stop-request.ts";
import { CONTRACT_FLAG, type Command, defineCommand, JSON_FLAG } from "../command.ts";
import { locateLoop } from "../locate.ts";
import { report } from "../output.ts";

export const command: Command = defineCommand({
  flags: { contract: CONTRACT_FLAG, json: JSON_FLAG },
  examples: ["proofloop stop"],
  async run({ flags }) {
    const places = await locateLoop(flags.contract);
    prepare(places);
    const running = isRunning(places);
    requestStop(places);
    const now = running ? "The run is stopping, and its work stays in place." : "No run is under way.";
    return report(flags.json, { stopped: true, running }, `${now} None starts until \`proofloop resume\`.`);
  },
});
